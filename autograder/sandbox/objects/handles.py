"""Stand-ins for the other side's objects and classes. What is done to one is asked of its home."""

import builtins
import dataclasses
import io
import sys
import types
from collections import UserList, UserString
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

_BINARY = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and xor or"
ARITHMETIC = frozenset(f"__{way}{name}__" for name in _BINARY.split() for way in ("", "r", "i"))
COMPARISONS = frozenset({"__eq__", "__lt__", "__le__", "__gt__", "__ge__"})
_OTHERS = (
    "abs bool call contains copy deepcopy delitem enter exit float format getitem index int invert "
    "iter len neg next pos repr reversed round setitem str"
)
# No others are passed on. With `__array_interface__`, say, an answer could name an address.
OPERATORS = ARITHMETIC | COMPARISONS | {f"__{name}__" for name in _OTHERS.split()}
_READABLE = ("__name__", "__qualname__", "__doc__", "__dict__", "__wrapped__", "__members__")
# What `isinstance` should take a stand-in for, if its object is one of these.
_BUILT_IN = (dict, list, set, frozenset, tuple, str, bytes, int, float)
_FAMILIES = {
    kind.__name__: kind
    for kind in (*_BUILT_IN, types.GeneratorType, io.StringIO, io.BytesIO, io.TextIOWrapper)
}
# An exception of theirs could otherwise end a test as skipped, or end the whole run.
_NOT_FOR_RAISING = ("_pytest", "pytest", "unittest", "autograder", "bdb")


class Home(Protocol):
    def operate(self, handle: "Handle", name: str, /, *args: Any, **kwargs: Any) -> Any: ...


@dataclass(eq=False)
class Handle:
    """`operators` are those that its class has. `value` is set for such as a named tuple.

    `labels` say where it came from, such as its `latest`. With none, plain data was expected there.
    `name` is the attribute that it was last found as.
    """

    home: Home
    number: int
    operators: Sequence[str] = ()
    hash: int | None = None
    value: Any = None
    labels: set[str] = field(default_factory=set)
    latest: str = ""
    name: str = ""


def handle_of(value: Any) -> Handle | None:
    if isinstance(type(value), StandInClass):
        return object.__getattribute__(value, "_handle_")
    return vars(value)["_handle_"] if type(value) is StandInClass else None


def _forwarded(name: str) -> Callable[..., Any]:
    def method(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        handle = handle_of(self)
        assert handle
        return handle.home.operate(handle, name, *args, **kwargs)

    return method


def _is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def _attribute(self: Any, name: str) -> Any:
    if _is_special(name) and name not in _READABLE:
        raise AttributeError(name)
    return _forwarded("getattr")(self, name)


def _set_attribute(self: Any, name: str, value: Any) -> None:
    if _is_special(name):  # Such as an exception's `__traceback__`.
        object.__setattr__(self, name, value)
    else:
        _forwarded("setattr")(self, name, value)


def _hash(self: Any) -> int:
    handle = handle_of(self)
    if not handle or handle.hash is None:
        raise TypeError(f"unhashable type: {type(self).__name__!r}")
    return handle.hash if handle.value is None else hash(handle.value)


def _differs(self: Any, other: Any) -> Any:
    same = _forwarded("__eq__")(self, other)
    return same if same is NotImplemented else not same


class StandInClass(type):
    """A class of the other side's. The stand-ins for its objects are its instances."""

    def __new__(cls, name: str, *arguments: Any) -> "StandInClass":
        raise TypeError(f"{name} would be a subclass of a class that runs in another process")

    __call__ = _forwarded("__call__")
    __getattr__ = _attribute
    __setattr__ = _set_attribute
    __delattr__ = _forwarded("delattr")
    # For an Enum.
    __iter__, __len__ = _forwarded("__iter__"), _forwarded("__len__")
    __getitem__ = _forwarded("__getitem__")

    def __bool__(cls) -> bool:
        return True


def description_of(kind: type) -> list[Any]:
    """All that `stand_in_class` needs, but for the bases."""
    own = {
        name for base in kind.__mro__[:-1] for name in vars(base) if vars(base)[name] is not None
    }
    family = next((name for name, base in _FAMILIES.items() if issubclass(kind, base)), None)
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else None
    names = None if fields is None else [field.name for field in fields]
    return [kind.__name__, str(kind.__module__), sorted(own & OPERATORS), family, names]


def stand_in_class(handle: Handle, bases: Sequence[Any], description: Sequence[Any]) -> type:
    name, module, handle.operators, family, fields = description
    names: dict[str, Any] = {
        **{name: _forwarded(name) for name in OPERATORS.intersection(handle.operators)},
        **{name: _forwarded(name) for name in ("__eq__", "__repr__", "__str__")},
        "__ne__": _differs,
        "__hash__": _hash,
        "__getattr__": _attribute,
        "__setattr__": _set_attribute,
        "__delattr__": _forwarded("delattr"),
        "__deepcopy__": lambda self, memo: _forwarded("deepcopy")(self),
        "__copy__": _forwarded("copy"),
        "__module__": module,
        "_handle_": handle,
    }
    if family:
        names["__class__"] = property(lambda self: _FAMILIES[family])
    if fields is not None:
        names["__dataclass_fields__"] = vars(dataclasses.make_dataclass(name, fields))[
            "__dataclass_fields__"
        ]
    names["__doc__"], names["__dict__"] = _Remote("__doc__"), _Remote("__dict__")
    usable = [base for base in bases if type(base) is StandInClass or is_raisable(base)]
    if is_raisable(known := vars(sys.modules.get(module, builtins)).get(name)):
        usable = [known]  # A library's exception, which the test may have imported too.
    return type.__new__(StandInClass, name, tuple(usable), names)


class _Remote:
    """An attribute that every class has, and that `__getattr__` would never be asked for."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, instance: Any, owner: type) -> Any:
        return _attribute(owner if instance is None else instance, self._name)


def stand_in(kind: Any, handle: Handle, arguments: Sequence[Any]) -> Any:
    handle.operators = vars(kind)["_handle_"].operators
    made = kind.__new__(kind)
    object.__setattr__(made, "_handle_", handle)
    if isinstance(made, BaseException):
        object.__setattr__(made, "args", tuple(arguments))
    return made


def is_raisable(kind: Any) -> bool:
    if type(kind) is StandInClass or not isinstance(kind, type):
        return False
    is_theirs = kind.__module__.partition(".")[0] not in _NOT_FOR_RAISING
    return is_theirs and issubclass(kind, Exception | SystemExit)


def built_in_value(value: Any) -> Any:
    """What a subclass of a built-in type holds, or a mapping of any kind. Else None."""
    if isinstance(value, Mapping):
        return dict(value.items())
    if isinstance(value, UserList | UserString):
        return value.data
    if isinstance(value, str):
        return str.__str__(value)
    kind = next((kind for kind in _BUILT_IN if isinstance(value, kind)), None)
    return kind(value) if kind else None
