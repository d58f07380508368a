"""One end of a conversation about objects. Either end may ask while it waits for an answer.

A message is plain data. In it, a list is always a tagged value, such as `["tuple", 0, [1, 2]]`.
"""

import builtins
import copy
import io
import itertools
import os
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any

from autograder.sandbox.objects import handles, values
from autograder.sandbox.objects.files import Files
from autograder.sandbox.objects.handles import Handle, handle_of
from autograder.sandbox.objects.shared import Shared
from autograder.sandbox.protocol import wire

_AS_THEY_ARE = frozenset({type(None), bool, float, str, bytes})
_LARGEST = 2**63
_MOST_ITEMS_AT_ONCE = 2_000_000
_MOST_PATHS_IN_A_LIST = 100
_CONSTANT_NAMES = {id(value): name for name, value in values.CONSTANTS.items()}
_ACTIONS: dict[str, Callable[..., Any]] = {
    "getattr": getattr,
    "setattr": setattr,
    "delattr": delattr,
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "value": handles.built_in_value,
}


class Peer:
    """`transport` sends a message, and returns the next one from the other end."""

    def __init__(self, transport: Callable[[bytes], bytes], files: Files) -> None:
        self.files, self.shared = files, Shared()
        self._transport = transport
        self._own: dict[int, Any] = {}
        self._numbers: dict[int, int] = {}
        self.described: dict[int, type] = {}
        self._stand_ins: dict[int, Any] = {}
        self._messages = self._depth = 0
        self._flattens = False

    def operate(self, handle: Handle, name: str, /, *args: Any, **kwargs: Any) -> Any:
        return self.ask(name, self._stand_ins[handle.number], *args, **kwargs)

    def ask(self, action: str, /, *args: Any, **kwargs: Any) -> Any:
        """Returns what the other end returns, or raises what it raises."""
        return self.converse(action, args, kwargs)

    def converse(
        self, action: str, args: Collection[Any], kwargs: dict[str, Any], flatten: bool = False
    ) -> Any:
        """With `flatten`, the answer has built-in types in place of their subclasses."""
        self._depth += 1
        try:
            self.shared.start_a_call()
            head = ["ask", action, list(kwargs), flatten]
            message = self._write(head, [*args, *kwargs.values()], self._depth == 1)
            while True:
                head, body = self._read(self._transport(message))
                if head[0] != "ask":
                    break
                message = self._answer(head, body)
        finally:
            self._depth -= 1
        if head[0] == "raised":
            raise self.arrived(body[0], head[1:])
        return body[0]

    def answer(self, message: bytes) -> bytes:
        return self._answer(*self._read(message))

    def perform(self, action: str, /, *args: Any, **kwargs: Any) -> Any:
        """What the other end asks."""
        if action in handles.OPERATORS:
            return getattr(type(args[0]), action)(*args, **kwargs)
        return _ACTIONS[action](*args)

    def report_of(self, error: BaseException) -> list[Any]:
        """Plain data to go with an exception."""
        return []

    def arrived(self, error: Any, report: list[Any]) -> BaseException:
        return error if isinstance(error, BaseException) else RuntimeError("not an exception")

    def met(self, stand_in: Any) -> Any:
        """What to use for a stand-in, each time that it arrives."""
        return stand_in

    def pack_object(self, value: Any) -> list[Any]:
        """What is no value stays here."""
        number, kind = self._number_of(value), type(value)
        self._own[number] = value
        if isinstance(value, type):
            return self._pack_class(value)
        held = value.args if isinstance(value, BaseException) else ()
        is_fixed = isinstance(value, tuple | frozenset | str | bytes | int | float)
        inner = handles.built_in_value(value) if is_fixed else None
        return [
            "object",
            number,
            self._pack_class(kind),
            self.hash_of(value),
            self._pack([inner, *held]),
        ]

    def unpack_other(self, node: list[Any]) -> Any:
        raise wire.WireError("unknown kind of value")

    def hash_of(self, value: Any) -> int | None:
        try:
            return hash(value)
        except Exception:
            return None

    def own(self, number: int) -> Any:
        """An object that was handed out. Its class was only described."""
        return self._own[number]

    def _answer(self, head: list[Any], body: list[Any]) -> bytes:
        _, action, names, flatten = head
        count = len(body) - len(names)
        self._depth += 1
        try:
            try:
                kwargs = dict(zip(names, body[count:], strict=True))
                value = self.perform(action, *body[:count], **kwargs)
                head, body = ["value"], [_read_ahead(value) if flatten else value]
            except MemoryError:
                raise
            except (Exception, SystemExit) as error:
                head, body, flatten = ["raised", *self.report_of(error)], [error], False
            self._flattens = flatten
            return self._write(head, body, False)
        finally:
            self._depth, self._flattens = self._depth - 1, False

    def _write(self, head: list[Any], body: list[Any], may_forget: bool) -> bytes:
        self._messages += 1
        self._counter = itertools.count()
        changes = [[*place, self._node(now, False)] for place, now in list(self.shared.changes())]
        packed = self._pack(body)
        unused = self.shared.unused() if may_forget else []
        self.shared.forget(unused)
        return wire.encode([self._messages, head, changes, packed, unused, self.files.changes()])

    def _read(self, message: bytes) -> tuple[list[Any], list[Any]]:
        try:
            self._messages, head, changes, packed, unused, files = wire.decode(message)
            number = self._messages
            for *place, node in changes:
                self.shared.change((place[0], place[1]), self._value(node, number))
            body = self._unpack(packed, number)
            self.shared.forget(unused)
            self.files.change(*files)
        except Exception as error:
            raise Unreadable(f"{type(error).__name__}: {error}") from error
        return head, body

    def _pack(self, items: Collection[Any]) -> list[Any]:
        kinds = set(map(type, items))
        if str in kinds and len(items) <= _MOST_PATHS_IN_A_LIST and self.files.root_is_in(items):
            names = [self.files.name_of(item) if type(item) is str else None for item in items]
            pairs = zip(items, names, strict=True)
            return [["path", name, True] if name else self._node(item) for item, name in pairs]
        if kinds <= _AS_THEY_ARE or (kinds == {int} and max(map(abs, items)) < _LARGEST):
            return list(items)
        return list(map(self._node, items))

    def _node(self, value: Any, is_shared: bool = True) -> Any:
        kind = type(value)
        if kind in _AS_THEY_ARE or (kind is int and abs(value) < _LARGEST):
            return value
        if handle := handle_of(value):
            return ["yours", handle.number]
        if name := values.form_name(kind):
            form, number = values.FORMS[name], None
            if form.is_mutable and is_shared:
                if place := self.shared.place_of(value):
                    return ["seen", *place]
                number = next(self._counter)
            # The parts of a table are made for this message, and nobody else holds them.
            pack = self._pack_parts if hasattr(value, "shape") else self._pack
            node = [name, number, *map(pack, form.parts(value))]
            if number is not None:
                self.shared.add((self._messages, number), value)
            return node
        if id(value) in _CONSTANT_NAMES:
            return ["constant", _CONSTANT_NAMES[id(value)]]
        if _is_built_in_error(kind):
            return ["error", kind.__name__, self._pack(value.__reduce__()[1])]
        if _is_built_in_error(value):
            return ["error", value.__name__, None]
        if isinstance(value, PurePath) or kind.__name__ == "LocalPath":  # That is pytest's tmpdir.
            name = self.files.name_of(os.fspath(value))
            return ["path", name, False] if name else ["other path", str(value)]
        if self._flattens and (inner := handles.built_in_value(value)) is not None:
            return self._node(inner, is_shared=False)
        if kind is _Items:
            return ["iterator", self._pack(value.items), self._pack(value.ending)]
        return self.pack_object(value)

    def _pack_parts(self, parts: Collection[Any]) -> list[Any]:
        if set(map(type, parts)) <= _AS_THEY_ARE:
            return list(parts)
        return [self._node(part, not hasattr(type(part), "shape")) for part in parts]

    def _pack_class(self, kind: type) -> list[Any]:
        if handle_of(kind) or _is_built_in_error(kind):
            return self._node(kind)
        number = self._number_of(kind)
        if number in self.described:
            return ["class", number]
        self.described[number] = kind
        bases = [self._pack_class(base) for base in kind.__bases__ if base is not object]
        return ["class", number, bases, handles.description_of(kind)]

    def _number_of(self, value: Any) -> int:
        return self._numbers.setdefault(id(value), len(self._numbers))

    def _unpack(self, nodes: list[Any], message: int) -> list[Any]:
        if list not in set(map(type, nodes)):
            return nodes
        return [self._value(node, message) for node in nodes]

    def _value(self, node: Any, message: int) -> Any:
        if type(node) is not list:
            return node
        if form := values.FORMS.get(node[0]):
            value = form.build(*(self._unpack(part, message) for part in node[2:]))
            if node[1] is not None:
                self.shared.add((message, node[1]), value)
            return value
        match node:
            case ["seen", int(first), int(number)]:
                return self.shared.at((first, number))
            case ["yours", int(number)]:
                return self.own(number)
            case ["constant", str(name)]:
                return values.CONSTANTS[name]
            case ["error", str(name), arguments] if _is_built_in_error(vars(builtins).get(name)):
                kind = vars(builtins)[name]
                return kind if arguments is None else kind(*self._unpack(arguments, message))
            case ["path", str(name), bool(is_text)]:
                return (str if is_text else Path)(self.files.path_of(name))
            case ["other path", str(text)]:
                return Path(text)
            case ["class" | "object", int(number), *_]:
                self._stand_ins[number] = made = self._stand_in(node, message)
                return self.met(made)
            case ["iterator", list(items), list(ending)]:
                return _replayed(self._unpack(items, message), *self._unpack(ending, message))
        return self.unpack_other(node)

    def _stand_in(self, node: list[Any], message: int) -> Any:
        tag, number, *details = node
        known, handle = self._stand_ins.get(number), Handle(self, number)
        if tag == "class":
            if not details:
                return self._stand_ins[number]
            return handles.stand_in_class(handle, self._unpack(details[0], message), details[1])
        kind, (inner, *held) = self._value(details[0], message), self._unpack(details[2], message)
        if type(kind) is not handles.StandInClass:
            raise wire.WireError("an object's class is not known")
        handle = handle_of(known) or handle
        handle.hash, handle.value = details[1], inner
        return handles.stand_in(kind, handle, held) if known is None else known


@dataclass
class _Items:
    """All that an iterator gave. `ending` has the exception, if it raised one."""

    items: list[Any] = field(default_factory=list)
    ending: list[Exception] = field(default_factory=list)


def _read_ahead(value: Any) -> Any:
    """Where a list would have done. To ask for each item would take far longer."""
    if not isinstance(value, Iterator) or isinstance(value, io.IOBase) or handle_of(value):
        return value
    found = _Items()
    try:
        found.items.extend(itertools.islice(value, _MOST_ITEMS_AT_ONCE))
    except MemoryError:
        raise
    except Exception as error:
        found.ending.append(error)
    return found if len(found.items) < _MOST_ITEMS_AT_ONCE else itertools.chain(found.items, value)


def _replayed(items: list[Any], error: BaseException | None = None) -> Iterator[Any]:
    yield from items
    if error:
        raise error


class Unreadable(BaseException):
    """The two ends no longer agree. No Exception, so that no test takes it for the code's."""


def _is_built_in_error(kind: Any) -> bool:
    return handles.is_raisable(kind) and vars(builtins).get(kind.__name__) is kind
