"""Answering for a student's broken function, so that its callers can be judged by themselves."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any

from autograder.judge.cases.recording import SuiteCheck
from autograder.judge.cases.reference import Reference
from autograder.judge.modules.reference_process import Function, ReferenceProcess
from autograder.judge.modules.sources import Name


class Lender:
    """`lent` is for `Session.restart`. `borrowed` lists the lent functions that were called."""

    def __init__(
        self, reference: Reference, broken: Iterable[SuiteCheck], process: ReferenceProcess
    ) -> None:
        self.borrowed: dict[str, None] = {}
        self.lent: dict[str, dict[str, Callable[[bytes], Any]]] = {}
        self.functions: dict[Name, Function] = {}
        self._process = process
        for check in broken:
            name = Name(check.blank.part, check.function)
            function = (
                check.is_lendable
                and name.name
                and getattr(reference.module(name.module), name.name, None)
            )
            if inspect.isfunction(function):
                given = (argument for case in check.cases for argument in case.arguments)
                self.lend(name, function, any(hasattr(argument, "shape") for argument in given))

    def lend(self, name: Name, function: Function, takes_arrays: bool = True) -> None:
        borrowed, process = self.borrowed, self._process

        def answer(encoded: bytes) -> Any:
            borrowed[name.name] = None
            return process.call(function, encoded, takes_arrays)

        self.functions[name] = function
        self.lent.setdefault(name.module, {})[name.name] = answer
