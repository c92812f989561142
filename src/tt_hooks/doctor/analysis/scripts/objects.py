"""Members and methods of objects, lists and text, in Python and JavaScript alike."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from . import library, loader, operators
from . import values as v
from .arguments import Parser
from .machine import Closure, External, Reference, Scope
from .values import Known, Source, Value

if TYPE_CHECKING:
    from .interpreter import Interpreter

_CLASS = "<class>"
_ENVIRONMENTS = ("os.environ", "process.env", "Bun.env", "Deno.env")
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
_KINDS = {"FileNotFoundError": ("OSError", "IOError", "EnvironmentError")}


def record(m: Interpreter, entries: Sequence[tuple[Value | None, Value]]) -> v.Record:
    fields: dict[str, Value] = {}
    is_open = False
    for key, value in entries:
        if key is None and isinstance(spread := m.content(value), v.Record):
            m.spend(len(spread.fields) // 10)
            fields.update(spread.fields)
            is_open |= spread.is_open
        elif key is not None and (name := v.text_of(key)) is not None:
            fields[name] = value
        else:
            m.spend(len(fields) // 10)
            # It may replace any field so far.
            anything = m.unknown(value)
            fields = {name: v.unknown(old, anything) if isinstance(old, Known) else old for name, old in fields.items()}
            fields[f"<{len(fields)}>"] = anything
            is_open = True
    return v.Record(fields, is_open)


def member(m: Interpreter, owner: Value, key: Value, is_attribute: bool = False) -> Value:
    if isinstance(owner, v.Choice) or isinstance(owner := m.content(owner), v.Choice):
        found = v.each(owner, lambda arm: member(m, arm, key, is_attribute))
        v.offer_alternatives((found,))
        return found
    if isinstance(key, v.Choice) and all(isinstance(arm, Known) for _, arm in key.arms):
        return m.over_arms(key, lambda arm: member(m, owner, arm, is_attribute))
    name = v.text_of(key)
    if isinstance(owner, v.Record):
        return _field(m, owner, key)
    if name is None:
        return m.unknown(owner, key)
    if name == "length" and m.code.language != "python":
        return operators.length(m, owner)
    if name in ("isTTY", "readableEnded", "destroyed") and v.is_payload(owner):
        return v.FALSE
    if isinstance(owner, v.Input) and not (is_attribute or owner.read.variable or name.lstrip("-").isdecimal()):
        return m.key((*owner.read.path, name))
    return _named_member(m, owner, name)


def _named_member(m: Interpreter, owner: Value, name: str) -> Value:
    if isinstance(owner, Scope):
        return m.get(owner, name) or External(name, frozenset((Source.UNREAD,)))
    if isinstance(owner, External):
        return m.variable(name) if owner.name in _ENVIRONMENTS else library.attribute(m, owner, name)
    if isinstance(owner, v.Items) and name.isdecimal() and len(name) < 9:
        return owner.items[int(name)] if int(name) < len(owner.items) else v.NULL
    if isinstance(owner, Known):
        return _path_member(owner, name)
    return m.unknown(owner)


def _path_member(owner: Known, name: str) -> Value:
    if not isinstance(path := owner.constant, str) or not path:
        return v.NULL
    if name == "parents":
        return v.Items(Known(path := os.path.dirname(path)) for _ in range(8))
    return Known(os.path.dirname(path)) if name == "parent" else Value()


def _field(m: Interpreter, owner: v.Record, key: Value) -> Value:
    if (name := v.text_of(key)) is not None:
        return owner.fields.get(name) or (v.unknown(owner) if owner.is_open else v.NULL)
    if owner.is_open or len(owner.fields) >= v.MAX_ARMS:
        return m.unknown(owner, key)
    tests = {name: m.match(key, "equals", Known(name)) for name in owner.fields}
    arms: list[v.Arm] = [((test,), owner.fields[name]) for name, test in tests.items() if test is not v.FALSE]
    return v.choose([*arms, ((v.negate(v.any_of(tests.values())),), v.NULL)])


def set_member(m: Interpreter, owner: Value, key: Value, value: Value) -> Value:
    name = v.text_of(key)
    if isinstance(owner, v.Choice):
        m.over_arms(owner, lambda arm: set_member(m, arm, key, value))
    elif isinstance(owner, Reference):
        _update(m, owner, [(key, value)])
    elif isinstance(owner, External) and name:
        if owner.name in _ENVIRONMENTS:
            m.put(m.environment, name, value)
        elif name == "argv":
            m.put(m.process.scope, name, value)
        elif (owner.name, name) == ("process", "exitCode"):
            m.put(m.process.scope, name, v.each(value, lambda arm: _placed(m, arm)))
    elif isinstance(owner, v.Input) and name:
        # The script supplies this key itself, so a later look at it proves nothing.
        m.facts.supplied.add((*owner.read.path, name))
    return value


def _placed(m: Interpreter, status: Value) -> Value:
    return Known(status.constant, m.at) if isinstance(status, Known) else status


def _update(m: Interpreter, owner: Reference, entries: list[tuple[Value | None, Value]]) -> None:
    m.put(owner, "", v.each(m.content(owner), lambda arm: record(m, [(None, arm), *entries])))


def define_class(m: Interpreter, name: str, bases: Sequence[Value], members: Value) -> Value:
    inherited = [(None, base) for base in bases if isinstance(base, Reference)]
    return m.allocate(record(m, [*inherited, (None, members), (Known(_CLASS), Known(name))]))


def construct(m: Interpreter, kind: Reference, arguments: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
    members = m.content(kind)
    if not isinstance(members, v.Record) or _CLASS not in members.fields:
        return m.gap("it calls an object", *arguments)
    if initialiser := members.fields.get("__init__") or members.fields.get("constructor"):
        instance = m.allocate(v.Record(members.fields, is_open=True))
        m.call(initialiser, arguments, keywords, instance)
        return instance
    names = [name for name, value in members.fields.items() if not isinstance(value, Closure) and name != _CLASS]
    given = dict(zip(names or ["message"], arguments, strict=False))
    return m.allocate(v.Record({**members.fields, **given, **keywords}, is_open=True))


def error(name: str, **fields: Value) -> v.Record:
    return v.Record({_CLASS: Known(name), **fields}, is_open=True)


def class_name(m: Interpreter, value: Value) -> str | None:
    content = m.content(value)
    if isinstance(content, External):
        return content.name
    return v.text_of(content.fields.get(_CLASS, content)) if isinstance(content, v.Record) else None


def is_kind(name: str, kinds: Sequence[str]) -> bool:
    return any(kind in kinds for kind in _KINDS.get(name, ()))


def call_method(
    m: Interpreter, owner: Value, key: Value, arguments: Sequence[Value], keywords: Mapping[str, Value]
) -> Value:
    if isinstance(owner, v.Choice):
        return m.over_arms(owner, lambda arm: call_method(m, arm, key, arguments, keywords))
    name, content = v.text_of(key), m.content(owner)
    has_it = any(isinstance(arm, v.Record) and name in arm.fields for _, arm in v.arms_of(content))
    is_library = isinstance(owner, External) and owner.name not in _ENVIRONMENTS
    if name is None or has_it or is_library or type(owner) is Scope:
        return m.call(member(m, owner, key), arguments, keywords, owner)
    if isinstance(owner, Parser):
        return owner.call(m, name, arguments, keywords)
    if isinstance(owner, Reference) and name in (*_ADDING, *_CHANGING, "update"):
        return _change(m, owner, name, arguments)
    if name in _UNCHANGED:
        return owner
    if arguments and (rule := _METHODS.get(name)):
        return rule(m, owner, *arguments[:2])
    return _other_method(m, owner, name, [*arguments, *keywords.values()])


def _change(m: Interpreter, owner: Reference, name: str, arguments: Sequence[Value]) -> Value:
    content = m.content(owner)
    if name == "update" and len(arguments) == 1:
        _update(m, owner, [(None, arguments[0])])
    elif name in _ADDING and isinstance(content, v.Items) and len(content.items) < v.MAX_PARTS:
        m.put(owner, "", v.Items((*content.items, *arguments)))
    elif name == "shift" and isinstance(content, v.Items) and content.items:
        m.put(owner, "", v.Items(content.items[1:]))
        return content.items[0]
    elif name == "splice" and isinstance(content, v.Items) and list(map(v.text_of, arguments[:2])) == ["1", "0"]:
        m.put(owner, "", v.Items((*content.items[:1], *arguments[2:], *content.items[1:])))
    else:
        m.put(owner, "", m.unknown(content, *arguments, *m.state.when[-1:]))
    return m.unknown(content)


def _other_method(m: Interpreter, owner: Value, name: str, arguments: Sequence[Value]) -> Value:
    if name in _ITERATING and arguments:
        return _iterate(m, owner, name, arguments[0])
    if name in ("items", "entries", "keys", "values"):
        return entries(m, owner, name)
    if name in ("read_text", "read_bytes", "open"):
        return library.open_file(m, owner, *arguments[: name == "open"])
    if name in ("exists", "is_file"):
        return loader.exists(m, owner)
    if name in ("isatty", "lower", "toLowerCase") and (isinstance(owner, Known) or name == "isatty"):
        return v.FALSE if name == "isatty" else Known((v.text_of(owner) or "").lower())
    if name in _PROBES:
        return m.unknown(owner, source=Source.FILE)
    if name in _CHANGES:
        m.open(owner, "write")
    if name in _LOGGING:
        m.write(m.streams.stderr, m.unknown(*arguments, source=Source.UNREAD))
    if name in ("expanduser", "joinpath", "with_name"):
        start = member(m, owner, Known("parent")) if name == "with_name" else library.expand_user(m, owner)
        return operators.join_paths(m, start, *arguments)
    return library.call(m, m.unknown(owner), arguments, {})


def entries(m: Interpreter, owner: Value, name: str) -> Value:
    content = m.content(owner)
    if not isinstance(content, v.Record) or content.is_open:
        return m.unknown(content)
    if name == "keys":
        return v.Items(map(Known, content.fields))
    if name == "values":
        return v.Items(content.fields.values())
    return v.Items(v.Items((Known(key), value)) for key, value in content.fields.items())


def _iterate(m: Interpreter, owner: Value, name: str, callback: Value) -> Value:
    results: list[Value] = []

    def visit(item: Value) -> Value:
        results.append(m.call(callback, [item, Value()]))
        return v.NULL

    m.for_each(owner, visit)
    content = m.content(owner)
    if isinstance(content, v.Items) and len(content.items) == len(results):
        if name == "some":
            return v.any_of(map(m.truth, results))
        if name == "map":
            return m.allocate(v.Items(results))
        v.offer_alternatives(content.items)
    return m.unknown(owner, *results)


def _get(m: Interpreter, owner: Value, key: Value, default: Value | None = None) -> Value:
    found = member(m, owner, key)
    if default is None or (isinstance(found, Known) and found.constant is not None):
        return found
    if isinstance(found, v.Input) and v.truth(m.content(default)) is v.FALSE and v.text_of(default) != "0":
        return found
    return m.fall_back(found, lambda: default)


def _affix(template: str) -> Callable[..., Value]:
    def test(m: Interpreter, owner: Value, affix: Value, *_: Value) -> Value:
        options = operators.flattened([m.content(affix)])
        before, after = map(Known, template.split("_"))
        return v.any_of(m.match(owner, "glob", v.concat((before, option, after))) for option in options)

    return test


def search(m: Interpreter, first: Value, second: Value, *_: Value) -> Value:
    """A regex and a text, in either order."""
    pattern, subject = (second, first) if isinstance(second, operators.Pattern) else (first, second)
    found = m.match(subject, "regex", pattern.regex if isinstance(pattern, operators.Pattern) else pattern)
    result = Value(found.origins)
    result.as_test = found
    return result


def _join(m: Interpreter, owner: Value, other: Value, *_: Value) -> Value:
    separator, items = (owner, m.content(other)) if m.code.language == "python" else (other, m.content(owner))

    def join(arm: Value) -> Value:
        if not isinstance(arm, v.Items):
            return m.unknown(arm)
        return v.concat([part for item in arm.items for part in (separator, operators.as_text(m, item))][1:])

    return v.each(items, join)


def _slice(m: Interpreter, owner: Value, start: Value, end: Value | None = None) -> Value:
    content, first = m.content(owner), v.text_of(start)
    if isinstance(content, v.Items) and first and first.isdecimal() and len(first) < 3 and end is None:
        return m.allocate(v.Items(content.items[int(first) :]))
    return m.unknown(owner)


def _format(m: Interpreter, owner: Value, *arguments: Value) -> Value:
    text = v.text_of(owner) or "{"
    return v.concat((Known(text.partition("{")[0]), m.unknown(owner, *arguments)))


def _contains(m: Interpreter, owner: Value, item: Value, *_: Value) -> Value:
    return operators.contains(m, owner, item)


def _listen(m: Interpreter, owner: Value, event: Value, callback: Value = v.NULL) -> Value:
    return library.listen(m, owner, event, callback)


_METHODS: dict[str, Callable[..., Value]] = {
    "get": _get,
    "then": lambda m, owner, callback, *_: m.call(callback, [owner]),
    "join": _join,
    "slice": _slice,
    "format": _format,
    **dict.fromkeys(("on", "once"), _listen),
    **dict.fromkeys(("startswith", "startsWith"), _affix("_*")),
    **dict.fromkeys(("endswith", "endsWith"), _affix("*_")),
    **dict.fromkeys(("includes", "has", "hasOwnProperty", "contains"), _contains),
    **dict.fromkeys(("test", "search", "match", "exec"), search),
}
