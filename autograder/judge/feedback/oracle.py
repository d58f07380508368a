"""What the reference, or a known mistake, gives on an input that no author has tried."""

import pickle
from collections import OrderedDict
from contextlib import suppress
from dataclasses import replace

import numpy as np

from autograder.judge.cases import likeness
from autograder.judge.cases.calls import Case, Observation, Steps, steps_key
from autograder.judge.cases.diagnosis import observe_mistake
from autograder.judge.cases.known_mistakes import Mistake
from autograder.judge.cases.reference import Reference, observation
from autograder.judge.modules.reference_process import ReferenceProcess
from autograder.sandbox.protocol import wire
from autograder.sandbox.protocol.messages import Reply

_MOST_REMEMBERED = 20_000


class Oracle:
    """Such an input might never end, so it is asked in a process with limits."""

    def __init__(self, reference: Reference) -> None:
        self._reference, self._process = reference, ReferenceProcess()
        self._known: OrderedDict[object, Observation | None] = OrderedDict()
        self._loaded: set[object] = set()

    def close(self) -> None:
        """The next question starts a new process."""
        self._process.close()
        self._process = ReferenceProcess()

    def case_like(self, like: Case, steps: Steps) -> Case | None:
        """None unless the reference treats it as it does the case that it came from."""
        if (answer := self.answer(steps)) is None:
            return None
        case = replace(like, steps=steps, is_shown=False)
        if like.has_value:
            if not isinstance(answer, Reply) or _is_undefined(answer.value):
                return None
            case = replace(case, expected=answer.value)
        with suppress(Exception):  # An author's comparison was not written for this input.
            return None if case.fault_in(answer) else case
        return None

    def answer(self, steps: Steps, mistake: Mistake | None = None) -> Observation | None:
        if (key := (steps_key(steps), mistake)) not in self._known:
            self._known[key] = self._ask(steps, mistake)
            if len(self._known) > _MOST_REMEMBERED:
                self._known.popitem(last=False)
        return self._known[key]

    def _ask(self, steps: Steps, mistake: Mistake | None) -> Observation | None:
        if (source := mistake.path if mistake else steps[0].owner) not in self._loaded:
            # Loaded here, it is in every later fork.
            self._reference.module(steps[0].owner)
            if mistake:
                self._reference.load(mistake.path)
            self._loaded.add(source)
            self._process.close()
        question = wire.encode([[pickle.dumps((steps, mistake))], {}])
        with suppress(ValueError):
            return observation(self._process.call(self._observe, question))
        return None

    def _observe(self, question: bytes) -> list[object]:
        steps, mistake = pickle.loads(question)
        if mistake:
            return observe_mistake(self._reference, mistake, steps)
        return self._reference.observe(steps)


def _is_undefined(value: object) -> bool:
    with suppress(TypeError, ValueError):
        return not np.isfinite(likeness.numbers_in(value)).all()
    return False
