"""Classes, and the members of objects, lists and text, in Python and JavaScript alike."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from . import operators
from . import values as v
from .execution import Closure, External, Reference, Scope
from .values import Known, Source, Value

if TYPE_CHECKING:
    from .interpreter import Interpreter

_CLASS = "<class>"
ENVIRONMENTS = ("os.environ", "process.env", "Bun.env", "Deno.env")
_TRANSPARENT = ("buffer", "promises", "default", "posix")
_KINDS = dict.fromkeys(("FileNotFoundError", "FileExistsError"), ("OSError", "IOError", "EnvironmentError"))


def record(ex: Interpreter, entries: Sequence[tuple[Value | None, Value]]) -> v.Record:
    fields: dict[str, Value] = {}
    is_open = False
    for key, value in entries:
        if key is None and isinstance(spread := ex.content(value), v.Record):
            ex.count_steps(len(spread.fields) // 10)
            fields.update(spread.fields)
            is_open |= spread.is_open
        elif key is not None and (name := v.text_of(key)) is not None:
            fields[name] = value
        else:
            ex.count_steps(len(fields) // 10)
            # It may replace any field so far.
            anything = ex.unknown(value)
            fields = {name: v.unknown(old, anything) if isinstance(old, Known) else old for name, old in fields.items()}
            fields[f"<{len(fields)}>"] = anything
            is_open = True
    return v.Record(fields, is_open)


def member(ex: Interpreter, owner: Value, key: Value, is_attribute: bool = False) -> Value:
    if isinstance(owner, v.Choice) or isinstance(owner := ex.content(owner), v.Choice):
        found = v.each(owner, lambda arm: member(ex, arm, key, is_attribute))
        v.offer_alternatives((found,))
        return found
    if isinstance(key, v.Choice) and all(isinstance(arm, Known) for _, arm in key.arms):
        return ex.over_arms(key, lambda arm: member(ex, owner, arm, is_attribute))
    name = v.text_of(key)
    if isinstance(owner, v.Record):
        return _field(ex, owner, key)
    if name is None:
        return ex.unknown(owner, key)
    if name == "length" and ex.code.language != "python":
        return operators.length(ex, owner)
    if name in ("isTTY", "readableEnded", "destroyed") and v.is_payload(owner):
        return v.FALSE
    if isinstance(owner, v.Input) and not (is_attribute or owner.read.variable or name.lstrip("-").isdecimal()):
        return ex.key((*owner.read.path, name))
    return _named_member(ex, owner, name)


def _named_member(ex: Interpreter, owner: Value, name: str) -> Value:
    if isinstance(owner, Scope):
        return ex.get(owner, name) or External(name, frozenset((Source.UNREAD,)))
    if isinstance(owner, External):
        return ex.variable(name) if owner.name in ENVIRONMENTS else _library_attribute(ex, owner, name)
    if isinstance(owner, v.Items) and name.isdecimal() and len(name) < 9:
        return owner.items[int(name)] if int(name) < len(owner.items) else v.NULL
    if isinstance(owner, Known):
        return _path_member(owner, name)
    return ex.unknown(owner)


def _path_member(owner: Known, name: str) -> Value:
    if not isinstance(path := owner.constant, str) or not path:
        return v.NULL
    if name == "parents":
        return v.Items(Known(path := os.path.dirname(path)) for _ in range(8))
    return Known(os.path.dirname(path)) if name == "parent" else Value()


def _field(ex: Interpreter, owner: v.Record, key: Value) -> Value:
    if (name := v.text_of(key)) is not None:
        return owner.fields.get(name) or (v.unknown(owner) if owner.is_open else v.NULL)
    if owner.is_open or len(owner.fields) >= v.MAX_ARMS:
        return ex.unknown(owner, key)
    tests = {name: ex.match(key, "equals", Known(name)) for name in owner.fields}
    arms: list[v.Arm] = [((test,), owner.fields[name]) for name, test in tests.items() if test is not v.FALSE]
    return v.choose([*arms, ((v.negate(v.any_of(tests.values())),), v.NULL)])


def set_member(ex: Interpreter, owner: Value, key: Value, value: Value) -> Value:
    name = v.text_of(key)
    if isinstance(owner, v.Choice):
        ex.over_arms(owner, lambda arm: set_member(ex, arm, key, value))
    elif isinstance(owner, Reference):
        update(ex, owner, [(key, value)])
    elif isinstance(owner, External) and name:
        if owner.name in ENVIRONMENTS:
            ex.put(ex.environment, name, value)
        elif (owner.name, name) == ("sys", "stdin"):
            ex.streams = ex.streams._replace(stdin=ex.as_stdin(value))
        elif name == "argv":
            ex.put(ex.process.scope, name, value)
        elif (owner.name, name) == ("process", "exitCode"):
            ex.put(ex.process.scope, name, v.each(value, lambda arm: _placed(ex, arm)))
    elif isinstance(owner, v.Input) and name:
        # The script supplies this key itself, so a later look at it proves nothing.
        ex.facts.supplied.add((*owner.read.path, name))
    return value


def _placed(ex: Interpreter, status: Value) -> Value:
    return Known(status.constant, ex.at) if isinstance(status, Known) else status


def update(ex: Interpreter, owner: Reference, entries: list[tuple[Value | None, Value]]) -> None:
    ex.put(owner, "", v.each(ex.content(owner), lambda arm: record(ex, [(None, arm), *entries])))


def define_class(ex: Interpreter, name: str, bases: Sequence[Value], members: Value) -> Value:
    inherited = [(None, base) for base in bases if isinstance(base, Reference)]
    return ex.allocate(record(ex, [*inherited, (None, members), (Known(_CLASS), Known(name))]))


def construct(ex: Interpreter, kind: Reference, arguments: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
    members = ex.content(kind)
    if not isinstance(members, v.Record) or _CLASS not in members.fields:
        return ex.gap("it calls an object", *arguments)
    if initialiser := members.fields.get("__init__") or members.fields.get("constructor"):
        instance = ex.allocate(v.Record(members.fields, is_open=True))
        ex.call(initialiser, arguments, keywords, instance)
        return instance
    names = [name for name, value in members.fields.items() if not isinstance(value, Closure) and name != _CLASS]
    given = dict(zip(names or ["message"], arguments, strict=False))
    return ex.allocate(v.Record({**members.fields, **given, **keywords}, is_open=True))


def error(name: str, **fields: Value) -> v.Record:
    return v.Record({_CLASS: Known(name), **fields}, is_open=True)


def class_name(ex: Interpreter, value: Value) -> str | None:
    content = ex.content(value)
    if isinstance(content, External):
        return content.name
    return v.text_of(content.fields.get(_CLASS, content)) if isinstance(content, v.Record) else None


def is_kind(name: str, kinds: Sequence[str]) -> bool:
    return any(kind in kinds for kind in _KINDS.get(name, ()))


def entries(ex: Interpreter, owner: Value, name: str) -> Value:
    content = ex.content(owner)
    if not isinstance(content, v.Record) or content.is_open:
        return ex.unknown(content)
    if name == "keys":
        return v.Items(map(Known, content.fields))
    if name == "values":
        return v.Items(content.fields.values())
    return v.Items(v.Items((Known(key), value)) for key, value in content.fields.items())


def get(ex: Interpreter, owner: Value, key: Value, default: Value | None = None) -> Value:
    found = member(ex, owner, key)
    if default is None or (isinstance(found, Known) and found.constant is not None):
        return found
    if isinstance(found, v.Input) and v.truth(ex.content(default)) is v.FALSE and v.text_of(default) != "0":
        return found
    return ex.fall_back(found, lambda: default)


def search(ex: Interpreter, first: Value, second: Value, *_: Value) -> Value:
    """A regex and a text, in either order."""
    pattern, subject = (second, first) if isinstance(second, operators.Pattern) else (first, second)
    found = ex.match(subject, "regex", pattern.regex if isinstance(pattern, operators.Pattern) else pattern)
    result = Value(found.origins)
    result.as_test = found
    return result


def _library_attribute(ex: Interpreter, owner: External, name: str) -> Value:
    dotted = f"{owner.name}.{name}"[-v.MAX_PARTS :]
    if name in _TRANSPARENT:
        return owner
    if dotted in ("sys.stdin", "process.stdin", "Bun.stdin", "Deno.stdin"):
        return ex.streams.stdin
    if dotted in ("sys.argv", "process.argv", "Bun.argv"):
        return ex.get(ex.process.scope, "argv") or Value()
    constants = {
        "sys.executable": "python3",
        "process.execPath": "node",
        "os.name": "nt" if ex.setting.platform == "win32" else "posix",
        **dict.fromkeys(("os.sep", "path.sep"), os.sep),
        **dict.fromkeys(("sys.platform", "process.platform"), ex.setting.platform),
    }
    if dotted in constants:
        return Known(constants[dotted])
    if dotted == "process.exitCode":
        return ex.get(ex.process.scope, name) or v.NULL
    return External(dotted, owner.origins)
