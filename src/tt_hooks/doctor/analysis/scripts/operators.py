"""The operators that the readers lower to."""

from __future__ import annotations

import operator
import os
from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from . import values as v
from .execution import STATUS, External, Reference
from .values import Known, Value

if TYPE_CHECKING:
    from .interpreter import Interpreter

_NUMERIC = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "-": operator.sub}
_MAX_TRIMMED = 500


class Pattern(Value):
    """A compiled regex."""

    def __init__(self, regex: Value) -> None:
        self.regex, self.origins = regex, regex.origins


class Spread(Value):
    def __init__(self, items: Value) -> None:
        self.items, self.origins = items, items.origins


def spread(ex: Interpreter, values: list[Value]) -> list[Value]:
    if not any(isinstance(value, Spread) for value in values):
        return values
    found: list[Value] = []
    for value in values:
        if isinstance(value, Spread) and isinstance(value.items, v.Items) and len(found) < v.MAX_PARTS:
            found += value.items.items
        else:
            found.append(ex.unknown(value) if isinstance(value, Spread) else value)
    return found


def apply(ex: Interpreter, name: str, operands: list[Value]) -> Value:
    if name in _NUMERIC and len(operands) == 2:
        return numeric(ex, name, *operands)
    if rule := _OPERATORS.get(name):
        return rule(ex, *operands)
    return ex.unknown(*operands)


def numeric(ex: Interpreter, name: str, left: Value, right: Value) -> Value:
    def compute(arm: Value) -> Value:
        numbers = [text for text in (v.text_of(arm), v.text_of(right)) if text and text.isdecimal() and len(text) < 19]
        if len(numbers) == 2:
            return Known(_NUMERIC[name](*map(int, numbers)))
        return ex.unknown(arm, right)

    return v.each(left, compute) if name == "-" else v.holds(left, lambda arm: v.truth(compute(arm)))


def contains(ex: Interpreter, container: Value, item: Value) -> Value:
    def test(arm: Value) -> Value:
        name = v.text_of(item)
        if isinstance(arm, v.Items):
            return v.any_of(ex.match(item, "equals", option) for option in arm.items)
        if isinstance(arm, v.Record) and not arm.is_open:
            return v.any_of(ex.match(item, "equals", Known(key)) for key in arm.fields)
        if isinstance(arm, External) and arm.name in ("os.environ", "process.env") and name:
            return v.truth(ex.variable(name))
        return ex.match(arm, "contains", item)

    return v.holds(ex.content(container), test)


def as_text(ex: Interpreter, value: Value) -> Value:
    return v.each(value, lambda arm: ex.unknown(arm) if isinstance(arm, Reference | v.Record | External) else arm)


def _add(ex: Interpreter, left: Value, right: Value) -> Value:
    first, second = ex.content(left), ex.content(right)
    if isinstance(first, v.Items) and isinstance(second, v.Items) and len(first.items) < v.MAX_PARTS:
        return ex.allocate(v.Items(first.items + second.items))
    if ex.code.language == "jq" and isinstance(first, v.Record) and isinstance(second, v.Record):
        return ex.allocate(v.Record({**first.fields, **second.fields}, first.is_open or second.is_open))
    arms = [arm for side in (first, second) for _, arm in v.arms_of(side)]
    if any(
        isinstance(arm, v.Items | v.Record) or isinstance(getattr(arm, "constant", ""), int | float) for arm in arms
    ):
        return ex.unknown(first, second)
    return v.concat((first, second))


def join_paths(ex: Interpreter, *parts: Value) -> Value:
    if not parts:
        return Known(".")
    rest = [text for part in parts[1:] if (text := v.text_of(part)) is not None]

    def join(first: Value) -> Value:
        start = v.text_of(first)
        if start is None or len(rest) < len(parts) - 1 or len(start) + sum(map(len, rest)) > v.MAX_TEXT:
            return ex.unknown(first, *parts[1:])
        return Known(os.path.normpath(os.path.join(start, *rest)))

    return v.each(v.spelled_out(parts[0]), join)


def _equals(ex: Interpreter, left: Value, right: Value) -> Value:
    if isinstance(left, TypeName) and v.text_of(right) not in (None, "undefined", "null"):
        return ex.match(left.of, "type", right)
    if isinstance(left, Reference) and isinstance(right, Reference) and ex.code.language != "python":
        return v.truth(Known(left is right))
    return ex.match(left, "equals", right)


def _trim(ex: Interpreter, value: Value, how: Value, pattern: Value) -> Value:
    """The shell's `${name%pattern}` and its kin."""
    text, glob, operation = v.text_of(value), v.text_of(pattern), v.text_of(how) or ""
    if text is None or glob is None or len(text) + len(glob) > _MAX_TRIMMED:
        return ex.unknown(value, pattern)
    ex.count_steps(len(text) // 10)
    from_end = operation.startswith("%")
    cuts = range(len(text) + 1)
    for cut in reversed(cuts) if operation in ("%", "##") else cuts:
        if fnmatchcase(text[cut:] if from_end else text[:cut], glob):
            return Known(text[:cut] if from_end else text[cut:])
    return value


def _set_status(ex: Interpreter, status: Value) -> Value:
    ex.put(ex.outermost, STATUS, status)
    return status


def _split(ex: Interpreter, value: Value) -> Value:
    """An unquoted expansion. A path is kept whole: splitting one is a fault of the command, and found there."""
    if isinstance(value, v.Choice):
        return v.each(value, lambda arm: _split(ex, arm) if " " in (v.text_of(arm) or "") else arm)
    text = v.text_of(value)
    if text is None or "/" in text.partition(" ")[0]:
        return value
    return v.Items(map(Known, text.split()))


def flattened(values: list[Value]) -> list[Value]:
    return [item for value in values for item in (value.items if isinstance(value, v.Items) else (value,))]


def _words(ex: Interpreter, *words: Value) -> Value:
    items = flattened(list(words))
    return v.Items(items) if len(items) < v.MAX_PARTS else v.unknown(*items)


def _fields(ex: Interpreter, *words: Value) -> Value:
    """What a shell's `for` goes through. A word that is not known may be any number of them."""
    items = flattened(list(words))
    if any(type(item) in (Value, v.Choice, v.Row) or "*" in (v.text_of(item) or "") for item in items):
        return v.unknown(*items, source=v.Source.FILE)
    return v.Items(items)


def _unparsed(ex: Interpreter) -> Value:
    ex.put(ex.outermost, "<unread>", v.TRUE)
    return ex.gap("this shell syntax could not be parsed", hides_code=True)


def _default(ex: Interpreter, module: Value) -> Value:
    exports = ex.content(module)
    return exports.fields.get("default", module) if isinstance(exports, v.Record) else module


class TypeName(Value):
    def __init__(self, of: Value) -> None:
        self.of, self.origins = of, of.origins


def _type_name(value: Value) -> Value:
    if isinstance(value, v.Text) or isinstance(getattr(value, "constant", None), str):
        return Known("string")
    return Known("object") if isinstance(value, v.Record | v.Items) else TypeName(value)


def is_instance(ex: Interpreter, value: Value, kind: Value = v.NULL, *_: Value) -> Value:
    name = {"dict": "object", "str": "string"}.get(kind.name, "other") if isinstance(kind, External) else "other"
    return ex.match(value, "type", Known(name))


def length(ex: Interpreter, value: Value) -> Value:
    return v.each(ex.content(value), lambda arm: Known(len(arm.items)) if isinstance(arm, v.Items) else ex.unknown(arm))


_OPERATORS: dict[str, Callable[..., Value]] = {
    "not": lambda ex, value: v.negate(ex.truth(value)),
    "equals": _equals,
    "glob": lambda ex, subject, pattern: ex.match(subject, "glob", pattern),
    "in": lambda ex, item, container: contains(ex, container, item),
    "any": lambda ex, *tests: v.any_of(map(ex.truth, tests)),
    "+": _add,
    "/": join_paths,
    "text": lambda ex, *parts: v.concat(as_text(ex, part) for part in parts),
    "list": lambda ex, *items: ex.allocate(v.Items(spread(ex, list(items)))),
    "spread": lambda ex, items: Spread(ex.content(items)),
    "regex": lambda ex, regex: Pattern(regex),
    "row": lambda ex, *cells: v.Row(cells),
    "keep row": lambda ex, value: value if isinstance(value, v.Row) else ex.unknown(value),
    "length": length,
    "trim": _trim,
    "status": _set_status,
    "split": _split,
    "words": _words,
    "fields": _fields,
    "unparsed": _unparsed,
    "default": _default,
    "typeof": lambda ex, value: v.each(ex.content(value), _type_name),
    "program": lambda ex: v.unknown(source=v.Source.PROGRAM),
    "unread": lambda ex, reason: ex.gap(v.text_of(reason) or ""),
}
