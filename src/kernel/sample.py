"""A bounded sample of a value, in the format of the library's `Repr::sample`."""

from __future__ import annotations

import sys
from collections import ChainMap, UserDict, UserList, deque
from collections.abc import ItemsView, KeysView, ValuesView
from itertools import islice
from math import isfinite
from os import environ
from types import MappingProxyType, ModuleType, SimpleNamespace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    Fields = list[tuple[str, object]]
    Spellings = dict[int, tuple[object, str]]
    # Gives so many of the first items, and so many of the last.
    Split = Callable[[int, int], Iterable[Iterable[Any]]]

MAPS = (dict, MappingProxyType, ChainMap, UserDict, type(environ))
LISTS = (list, tuple, deque, UserList, KeysView, ValuesView, ItemsView)
COLLECTIONS = (*MAPS, *LISTS, set, frozenset, bytes, bytearray)
# Where their `__repr__` is from. One that is written in C names no module.
PLAIN_REPRS = (None, "collections", "collections.abc", "os")
# Python refuses to spell an integer of more than 4,300 digits.
MAX_INT_BITS = 14_000
CHARS_PER_NODE = 16
MAX_NODES_OF_SHAPE = 4_000
MAX_DEPTH = 30


class Reach:
    """How much of each list, map and text to take, and how many levels."""

    def __init__(self, items: int, entries: int, chars: int, depth: int) -> None:
        self.items, self.entries, self.chars, self.depth = items, entries, chars, depth


# Tried in turn until one stays within its nodes, so that siblings are all treated alike.
NARROWING = (
    Reach(100, 200, 400, 8),
    Reach(20, 200, 200, 6),
    Reach(6, 100, 100, 5),
    Reach(3, 200, 60, 3),
    Reach(3, 40, 60, 3),
    Reach(3, 200, 60, 1),
)
LAST_RESORT = Reach(2, 2, 60, 1)


class TooLarge(BaseException):
    """No `Exception`, since those are taken for the value's own."""


def sample(value: object, room: int) -> object:
    """All of a value that could fit in `room` characters, or else enough for its shape."""
    if type(value) is ModuleType:
        return {"repr": f"<module {vars(value).get('__name__')!a}>"}
    spellings: Spellings = {}
    whole = Reach(room // 2, room // 4, room, MAX_DEPTH)
    nodes = min(room, MAX_NODES_OF_SHAPE) + 200
    attempts = [Sampler(whole, room, spellings, must_be_whole=True)]
    attempts += [Sampler(reach, nodes, spellings) for reach in NARROWING]
    for sampler in attempts:
        try:
            return sampler.take(value)
        except TooLarge:
            continue
    return Sampler(LAST_RESORT, sys.maxsize, spellings).take(value)


class Sampler:
    """One attempt, which gives up when its nodes are spent."""

    def __init__(
        self, reach: Reach, nodes: int, spellings: Spellings, must_be_whole: bool = False
    ) -> None:
        self.reach, self.nodes, self.must_be_whole = reach, nodes, must_be_whole
        # Kept from one attempt to the next, since a `__repr__` may be slow.
        self.spellings = spellings
        self.parents: list[int] = []

    def spend(self, nodes: int) -> None:
        self.nodes -= nodes
        if self.nodes < 0:
            raise TooLarge

    def take(self, value: Any) -> object:
        if type(value) in (type(None), bool, int, float, str):
            return self.scalar(value)
        if id(value) in self.parents:
            self.spend(1)
            return {"repr": f"<this {type_name(value)} again>"}
        self.parents.append(id(value))
        try:
            return self.container(value) or self.scalar(value)
        except Exception:  # noqa: BLE001 - it changed while it was read, or is not what it seems
            return self.scalar(value)
        finally:
            self.parents.pop()

    def scalar(self, value: Any) -> object:
        self.spend(1)
        value = unboxed(value)
        kind = type(value)
        if value is None or kind is bool or (kind is int and value.bit_length() < 64):
            return value
        if kind is float and isfinite(value):
            return {"float": repr(value)}
        if kind is str:
            return self.text("str", value)
        if id(value) not in self.spellings:
            self.spellings[id(value)] = (value, spelling(value))
        return self.text("repr", self.spellings[id(value)][1])

    def text(self, kind: str, text: str) -> object:
        # A text that is all there is to show gets more of the room.
        chars = self.reach.chars if self.parents[1:] else max(self.reach.chars, 1_000)
        self.spend(min(len(text), chars) // CHARS_PER_NODE)
        if len(text) <= chars:
            if is_unicode(text):
                return text if kind == "str" else {kind: text}
            return {"repr": repr(text) if kind == "str" else escaped(text)}
        head, tail = text[: chars - chars // 3], text[-(chars // 3) :]
        return {kind: replaced(head), "tail": replaced(tail), "len": len(text)}

    def container(self, value: Any) -> object:
        name = type_name(value)
        if isinstance(value, COLLECTIONS) and has_own_repr(value):
            return None
        if isinstance(value, (bytes, bytearray)):
            return self.binary(name, value)
        if isinstance(value, MAPS):
            return self.map("" if type(value) is dict else name, len(value), ends(value.items()))
        if hasattr(type(value), "n_sequence_fields"):
            # Such as the result of `os.stat`, whose names only its own spelling has.
            return None
        if (fields := fields_of(value)) is not None:
            return self.record(name, fields)
        if isinstance(value, LISTS) or is_a(value, "array", "array"):
            return self.list("" if type(value) is list else name, len(value), ends(value))
        if isinstance(value, (set, frozenset)):
            items = in_order(value) if len(value) <= self.reach.items else value
            return self.list(name, len(value), ends(items))
        return self.table(name, value)

    def table(self, name: str, value: Any) -> object:
        if is_a(value, "numpy", "ndarray") and not is_a(value, "numpy.ma", "MaskedArray"):
            return self.array(name, sys.modules["numpy"].asarray(value))
        if is_a(value, "pandas", "DataFrame"):
            return self.frame(name, value)
        if is_a(value, "pandas", "Index"):
            return self.list(f"{name}[{value.dtype.name}]", len(value), ends(value))
        if is_a(value, "pandas", "Series"):
            label = f"{name}[{value.dtype.name}]"
            if is_numbered(value):
                return self.list(label, len(value), rows(value, iter))
            return self.map(label, len(value), rows(value, lambda part: part.items()))
        if hasattr(type(value), "dtype") and len(value.shape) > 0:
            # Another library's array, whose own spelling is short but lacks the shape.
            about = [("shape", list(value.shape)), ("values", Spelled(spelling(value)))]
            return self.record(name, about)
        return None

    def array(self, name: str, array: Any) -> object:
        """As lists within lists, of which only the outermost has a name."""

        def nested(part: Any, label: str = "") -> object:
            if part.ndim == 1:
                return self.list(label, len(part), ends(part))
            return self.gather("list", label, len(part), self.reach.items, ends(part), nested)

        return nested(array, f"{name}[{array.dtype.name}]") if array.ndim else None

    def frame(self, name: str, frame: Any) -> object:
        """By its columns, after its index unless that only numbers the rows."""
        places = range(0 if is_numbered(frame) else -1, frame.shape[1])

        def column(at: int) -> tuple[object, object]:
            if at < 0:
                return Spelled("index"), frame.index
            return frame.columns[at], frame.iloc[:, at].reset_index(drop=True)

        def columns(first: int, last: int) -> Iterable[Iterable[Any]]:
            return [map(column, part) for part in ends(places)(first, last)]

        return self.map(name, len(places), columns)

    def binary(self, name: str, data: bytes | bytearray) -> object:
        if len(data) <= self.reach.chars:
            return None
        # A byte is spelled in up to four characters.
        size = min(self.reach.chars // 5, 60)
        parts = [("head", bytes(data[:size])), ("tail", bytes(data[-size:]))]
        return self.record(name, [("len", len(data)), *parts])

    def record(self, name: str, fields: Fields) -> object:
        return self.map(name, len(fields), ends(fields))

    def list(self, name: str, length: int, split: Split) -> object:
        return self.gather("list", name, length, self.reach.items, split, self.take)

    def map(self, name: str, length: int, split: Split) -> object:
        # One that is too long to be a record is as alike throughout as a list.
        is_record = length <= self.reach.entries
        most = self.reach.entries if is_record else min(self.reach.items, self.reach.entries)
        return self.gather("map", name, length, most, split, self.entry)

    def entry(self, entry: tuple[object, object]) -> object:
        return [self.scalar(entry[0]), self.take(entry[1])]

    def gather(
        self,
        kind: str,
        name: str,
        length: int,
        most: int,
        split: Split,
        take: Callable[[Any], object],
    ) -> object:
        self.spend(1)
        count = min(length, most) if len(self.parents) <= self.reach.depth else 0
        if count < length and self.must_be_whole:
            raise TooLarge
        last = count // 3 if count < length else 0
        head, tail = ([take(item) for item in part] for part in split(count - last, last))
        gathered = {kind: head, "tail": tail, "len": length}
        return {**gathered, "type": replaced(name)} if name else gathered


def ends(items: Any) -> Split:
    def split(first: int, last: int) -> Iterable[Iterable[Any]]:
        try:
            tail = list(islice(reversed(items), last))[::-1]
        except TypeError:
            tail = []
        return list(islice(items, first)), tail

    return split


def rows(series: Any, read: Callable[[Any], Iterable[Any]]) -> Split:
    return lambda first, last: (read(series.iloc[:first]), read(series.iloc[len(series) - last :]))


def fields_of(value: Any) -> Fields | None:
    kind = type(value)
    if isinstance(value, tuple) and hasattr(kind, "_fields"):
        return list(zip(kind._fields, value))
    if kind is SimpleNamespace:
        return list(vars(value).items())
    # A `__repr__` that `dataclass` did not write may be hiding something.
    if hasattr(kind, "__dataclass_fields__") and hasattr(kind.__repr__, "__wrapped__"):
        fields = sys.modules["dataclasses"].fields(value)
        return [(field.name, getattr(value, field.name)) for field in fields if field.repr]
    return None


def has_own_repr(value: object) -> bool:
    """It may be hiding something, or showing what the items do not."""
    return getattr(type(value).__repr__, "__module__", None) not in PLAIN_REPRS


def in_order(items: Any) -> Any:
    """A set's own order changes from run to run."""
    try:
        return sorted(items)
    except TypeError:
        return items


def is_a(value: object, module: str, name: str) -> bool:
    """Imports nothing: a value cannot come from a library that no cell has loaded."""
    kind = getattr(sys.modules.get(module), name, None)
    return isinstance(kind, type) and issubclass(type(value), kind)


def is_numbered(table: Any) -> bool:
    index = table.index
    return is_a(index, "pandas", "RangeIndex") and (index.start, index.step) == (0, 1)


def unboxed(value: Any) -> Any:
    """A NumPy number or string as Python's own."""
    if not is_a(value, "numpy", "generic"):
        return value
    if value.dtype.kind == "f":
        return float(str(value))
    return value.item() if value.dtype.kind in "biuU" else value


class Spelled:
    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text


def spelling(value: object) -> str:
    if type(value) is int and value.bit_length() > MAX_INT_BITS:
        return f"<int of {value.bit_length()} bits>"
    try:
        return repr(value)
    except Exception as error:  # noqa: BLE001
        return f"<{type_name(value)} whose repr raised {type_name(error)}>"


def type_name(value: object) -> str:
    return type(value).__name__[:100]


def is_unicode(text: str) -> bool:
    """Python's strings may hold lone surrogates, which the host's cannot."""
    return text.isascii() or replaced(text) == text


def escaped(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def replaced(text: str) -> str:
    """Keeps the length."""
    return text.encode(errors="replace").decode()
