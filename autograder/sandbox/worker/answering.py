"""The worker's end of a conversation with a test that runs in the judge."""

import importlib
import pickle
import sys
import warnings
from collections import deque
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.common.loader import Loader
from autograder.sandbox.objects.files import Files
from autograder.sandbox.objects.peer import Peer
from autograder.sandbox.protocol.steps import encode_result


class Answerer(Peer):
    """`explain` gives an exception's plain report. `warned` has the warnings not yet passed on."""

    def __init__(
        self,
        transport: Callable[[bytes], bytes],
        loader: Loader,
        explain: Callable[[BaseException], list[Any]],
        warned: deque[list[str]],
    ) -> None:
        super().__init__(transport, Files(Path.cwd() / "temporary files", ["."]))
        self._loader, self._explain = loader, explain
        self._patched: dict[tuple[object, str], Any] = {}
        warnings.simplefilter("always")
        warnings.showwarning = lambda message, category, *_: warned.append(
            [next(c.__name__ for c in category.__mro__ if c.__module__ == "builtins"), str(message)]
        )

    def perform(self, action: str, /, *args: Any, **kwargs: Any) -> Any:
        match action, args:
            case "import", [name]:
                return importlib.import_module(name)
            case "run", [name, file, source]:
                self._loader.run(source, file, _notebook(name))
                return _notebook(name)
            case "seed", [module, given, named]:
                return importlib.import_module(module).seed(*given, **named)
            # A patch cannot see that the name was the owner's own, so it ends by deleting it.
            case "setattr", [type() | ModuleType() as owner, name, _] if name in vars(owner):
                if owner.__name__ != "__main__":
                    self._patched.setdefault((owner, name), vars(owner)[name])
            case "delattr", [type() | ModuleType() as owner, name] if (
                owner,
                name,
            ) in self._patched:
                return setattr(owner, name, self._patched.pop((owner, name)))
            case "plain", [value]:
                return encode_result(value)
        return super().perform(action, *args, **kwargs)

    def report_of(self, error: BaseException) -> list[Any]:
        return self._explain(error)

    def unpack_other(self, node: list[Any]) -> Any:
        """The judge is trusted, and may send a library's object whole."""
        return pickle.loads(node[1])

    def own(self, number: int) -> Any:
        return self.described[number] if number in self.described else super().own(number)


def _notebook(name: str) -> ModuleType:
    if name not in sys.modules:
        sys.modules[name] = ModuleType(name)
        vars(sys.modules[name]).update(__name__="__main__", display=print)
    return sys.modules[name]
