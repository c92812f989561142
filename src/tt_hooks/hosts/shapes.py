"""A small vocabulary for what a host expects in a file, so that its rules can be kept as data."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from tt_hooks.documents import KeyPath


class Mistake(NamedTuple):
    keys: KeyPath
    problem: str
    advice: str


@dataclass(frozen=True)
class Shape:
    expected: str
    fits: Callable[[Any], bool]
    fields: Mapping[str, "Shape"] = field(default_factory=dict)
    required: tuple[str, ...] = ()
    each: "Shape | None" = None
    """The shape of every value in an object."""

    def mistakes(self, value: Any, keys: KeyPath = ()) -> Iterator[Mistake]:
        if not self.fits(value):
            yield Mistake(keys, f"{_name(keys)} is {describe(value)}, not {self.expected}", f"Make it {self.expected}.")
        elif isinstance(value, dict):
            for key in self.required:
                if key not in value:
                    yield Mistake(keys, f"{_name(keys)} has no `{key}`", f"Add `{key}`.")
            for key, inner in value.items():
                if shape := self.fields.get(key, self.each):
                    yield from shape.mistakes(inner, (*keys, key))

    def __or__(self, other: "Shape") -> "Shape":
        return replace(
            self, expected=f"{self.expected} or {other.expected}", fits=lambda v: self.fits(v) or other.fits(v)
        )


NULL = Shape("null", lambda value: value is None)
TEXT = Shape("text", lambda value: isinstance(value, str))
SWITCH = Shape("true or false", lambda value: isinstance(value, bool))
NUMBER = Shape("a number", lambda value: type(value) in (int, float))
LIST = Shape("a list", lambda value: isinstance(value, list))
TEXTS = Shape("a list of text", lambda value: LIST.fits(value) and all(map(TEXT.fits, value)))
OBJECT = Shape("an object", lambda value: isinstance(value, dict))


def one_of(*values: str) -> Shape:
    return Shape(" or ".join(f'"{value}"' for value in values), values.__contains__)


def object_with(*required: str, **fields: Shape) -> Shape:
    return replace(OBJECT, fields=fields, required=required)


def object_of(each: Shape) -> Shape:
    return replace(OBJECT, each=each)


def describe(value: Any) -> str:
    if isinstance(value, str):
        return f'the text "{value}"' if len(value) < 30 and value.isalnum() else "text"
    return {list: "a list", dict: "an object", type(None): "null"}.get(type(value), str(value).lower())


def _name(keys: KeyPath) -> str:
    if not keys or isinstance(keys[-1], int):
        return f"an entry of {_name(keys[:-1])}" if keys else "its content"
    start = max((at + 1 for at, key in enumerate(keys) if isinstance(key, int)), default=0)
    return f"`{'.'.join(map(str, keys[start:]))}`"
