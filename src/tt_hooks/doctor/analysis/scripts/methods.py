"""Methods of objects, lists and text, in Python and JavaScript alike."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from . import library, loader, objects, operators
from . import values as v
from .argument_parser import Parser
from .execution import External, Reference, Scope
from .values import Known, Source, Value

if TYPE_CHECKING:
    from .interpreter import Interpreter

_UNCHANGED = {
    *("strip", "rstrip", "lstrip", "trim", "trimEnd", "trimStart", "toString", "decode", "encode", "copy"),
    *("read", "readline", "text", "json", "resolve", "absolute", "as_posix", "finally", "setEncoding"),
}
_PROBES = {"is_dir", "stat", "glob", "rglob", "iterdir"}
_CHANGES = {"write_text", "write_bytes", "touch", "unlink", "rename"}
_ADDING = {"append", "push", "add"}
_CHANGING = {"extend", "insert", "unshift", "pop", "shift", "remove", "clear", "splice", "set", "delete", "setdefault"}
_LOGGING = {"error", "warning", "warn", "critical", "exception", "info", "print"}
_SEARCHING = {"some", "find", "any"}
_ITERATING = {*_SEARCHING, "forEach", "map", "flatMap", "filter", "every"}


def call_method(
    ex: Interpreter, owner: Value, key: Value, arguments: Sequence[Value], keywords: Mapping[str, Value]
) -> Value:
    if isinstance(owner, v.Choice):
        return ex.over_arms(owner, lambda arm: call_method(ex, arm, key, arguments, keywords))
    name, content = v.text_of(key), ex.content(owner)
    has_it = any(isinstance(arm, v.Record) and name in arm.fields for _, arm in v.arms_of(content))
    is_library = isinstance(owner, External) and owner.name not in objects.ENVIRONMENTS
    if name is None or has_it or is_library or type(owner) is Scope:
        return ex.call(objects.member(ex, owner, key), arguments, keywords, owner)
    if isinstance(owner, Parser):
        return owner.call(ex, name, arguments, keywords)
    if isinstance(owner, Reference) and name in (*_ADDING, *_CHANGING, "update"):
        return _change(ex, owner, name, arguments)
    if name == "read" and not arguments and ex.code.language == "python":
        return ex.drain(owner)
    if name in _UNCHANGED:
        return owner
    if arguments and (rule := _METHODS.get(name)):
        return rule(ex, owner, *arguments[:2])
    return _other_method(ex, owner, name, [*arguments, *keywords.values()])


def _change(ex: Interpreter, owner: Reference, name: str, arguments: Sequence[Value]) -> Value:
    content = ex.content(owner)
    if name == "update" and len(arguments) == 1:
        objects.update(ex, owner, [(None, arguments[0])])
    elif name in _ADDING and isinstance(content, v.Items) and len(content.items) < v.MAX_PARTS:
        ex.put(owner, "", v.Items((*content.items, *arguments)))
    elif name == "shift" and isinstance(content, v.Items) and content.items:
        ex.put(owner, "", v.Items(content.items[1:]))
        return content.items[0]
    elif name == "splice" and isinstance(content, v.Items) and list(map(v.text_of, arguments[:2])) == ["1", "0"]:
        ex.put(owner, "", v.Items((*content.items[:1], *arguments[2:], *content.items[1:])))
    else:
        ex.put(owner, "", ex.unknown(content, *arguments, *ex.state.when[-1:]))
    return ex.unknown(content)


def _other_method(ex: Interpreter, owner: Value, name: str, arguments: Sequence[Value]) -> Value:
    if name in _ITERATING and arguments:
        return _iterate(ex, owner, name, arguments[0])
    if name in ("items", "entries", "keys", "values"):
        return objects.entries(ex, owner, name)
    if name in ("read_text", "read_bytes", "open"):
        return library.open_file(ex, owner, *arguments[: name == "open"])
    if name in ("exists", "is_file"):
        return loader.exists(ex, owner)
    if name in ("isatty", "lower", "toLowerCase") and (isinstance(owner, Known) or name == "isatty"):
        return v.FALSE if name == "isatty" else Known((v.text_of(owner) or "").lower())
    if name in _PROBES:
        return ex.unknown(owner, source=Source.FILE)
    if name in _CHANGES:
        ex.open(owner, "write")
        ex.save(owner, ex.unknown(*arguments[:1]))
    if name in _LOGGING:
        ex.write(ex.streams.stderr, ex.unknown(*arguments, source=Source.UNREAD))
    if name in ("expanduser", "joinpath", "with_name"):
        start = objects.member(ex, owner, Known("parent")) if name == "with_name" else library.expand_user(ex, owner)
        return operators.join_paths(ex, start, *arguments)
    return library.call(ex, ex.unknown(owner), arguments, {})


def _iterate(ex: Interpreter, owner: Value, name: str, callback: Value) -> Value:
    results: list[Value] = []

    def visit(item: Value) -> Value:
        results.append(ex.call(callback, [item, Value()]))
        return v.NULL

    ex.for_each(owner, visit)
    content = ex.content(owner)
    if isinstance(content, v.Items) and len(content.items) == len(results):
        if name == "some":
            return v.any_of(map(ex.truth, results))
        if name == "map":
            return ex.allocate(v.Items(results))
        v.offer_alternatives(content.items)
    return ex.unknown(owner, *results)


def _affix(template: str) -> Callable[..., Value]:
    def test(ex: Interpreter, owner: Value, affix: Value, *_: Value) -> Value:
        options = operators.flattened([ex.content(affix)])
        before, after = map(Known, template.split("_"))
        return v.any_of(ex.match(owner, "glob", v.concat((before, option, after))) for option in options)

    return test


def _join(ex: Interpreter, owner: Value, other: Value, *_: Value) -> Value:
    separator, items = (owner, ex.content(other)) if ex.code.language == "python" else (other, ex.content(owner))

    def join(arm: Value) -> Value:
        if not isinstance(arm, v.Items):
            return ex.unknown(arm)
        return v.concat([part for item in arm.items for part in (separator, operators.as_text(ex, item))][1:])

    return v.each(items, join)


def _slice(ex: Interpreter, owner: Value, start: Value, end: Value | None = None) -> Value:
    content, first = ex.content(owner), v.text_of(start)
    if isinstance(content, v.Items) and first and first.isdecimal() and len(first) < 3 and end is None:
        return ex.allocate(v.Items(content.items[int(first) :]))
    return ex.unknown(owner)


def _format(ex: Interpreter, owner: Value, *arguments: Value) -> Value:
    text = v.text_of(owner) or "{"
    return v.concat((Known(text.partition("{")[0]), ex.unknown(owner, *arguments)))


def _contains(ex: Interpreter, owner: Value, item: Value, *_: Value) -> Value:
    return operators.contains(ex, owner, item)


def _listen(ex: Interpreter, owner: Value, event: Value, callback: Value = v.NULL) -> Value:
    return library.listen(ex, owner, event, callback)


_METHODS: dict[str, Callable[..., Value]] = {
    "get": objects.get,
    "then": lambda ex, owner, callback, *_: ex.call(callback, [owner]),
    "join": _join,
    "slice": _slice,
    "format": _format,
    **dict.fromkeys(("on", "once"), _listen),
    **dict.fromkeys(("startswith", "startsWith"), _affix("_*")),
    **dict.fromkeys(("endswith", "endsWith"), _affix("*_")),
    **dict.fromkeys(("includes", "has", "hasOwnProperty", "contains"), _contains),
    **dict.fromkeys(("test", "search", "match", "exec"), objects.search),
}
