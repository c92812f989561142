"""The shell itself: variables, redirections, pipes and builtins."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from . import conditions, ir, loader, operators, programs
from . import values as v
from .machine import STATUS, Closure, Code, Sink, Streams
from .values import Known, Source, Value

if TYPE_CHECKING:
    from .interpreter import Interpreter

_SET_BY_SHELL = {"$", "!", "-", "_", "RANDOM", "SECONDS", "LINENO", "PPID", "UID", "EUID", "IFS", "REPLY"}
_ESCAPES = {"n": "\n", "t": "\t", "\\": "\\", '"': '"', "a": "\a", "e": "\x1b", "033": "\x1b", "r": "\r"}
_CONVERSION = re.compile(r"(%%|%[-+ #0-9.*]{0,9}[a-zA-Z])")


def expand(m: Interpreter, name: str) -> Value:
    if name == STATUS:
        return m.get(m.outermost, STATUS) or v.ZERO
    if name == "BASH_SOURCE":
        return Known(m.code.file or "")
    if name in ("BASH_VERSION", "OSTYPE"):
        return Known(
            "5" if name == "BASH_VERSION" else {"win32": "msys", "linux": "linux-gnu"}.get(p := m.setting.platform, p)
        )
    if name == "PWD":
        return m.get(m.environment, name) or Known(m.setting.folder)
    if name in ("@", "*", "#") or (name.isdecimal() and name != "0"):
        return v.each(m.get(m.environment, "@") or v.Items(()), lambda arguments: _positional(arguments, name))
    if name in _SET_BY_SHELL or name.startswith(("BASH", "PIPESTATUS", "OPT", "EPOCH")):
        return m.get(m.environment, name) or Value()
    if m.get(m.environment, "<unread>") and not m.holder(m.environment, name) and name not in m.setting.variables:
        return v.unknown(source=Source.UNREAD)
    return m.variable(name)


def _positional(arguments: Value, name: str) -> Value:
    if not isinstance(arguments, v.Items) or name == "@":
        return arguments
    if name == "#":
        return Known(len(arguments.items))
    if name == "*":
        return _spaced(arguments.items)
    return arguments.items[int(name) - 1] if len(name) < 4 and int(name) <= len(arguments.items) else v.EMPTY


def assign(m: Interpreter, name: str, value: Value, is_local: bool = False) -> None:
    m.put(m.environment if is_local else m.holder(m.environment, name) or m.outermost, name, value)


def succeeded(status: Value) -> Value:
    def is_zero(arm: Value) -> Value:
        return v.truth(Known(arm.constant in (0, "0", None))) if isinstance(arm, Known) else v.negate(arm)

    return v.holds(status, is_zero)


def command(m: Interpreter, node: ir.Command) -> Value:
    words = operators.flattened([m.evaluate(word) for word in node.words])
    if not node.variables:
        return _finish(m, run(m, words))
    environment = m.new_scope(m.environment)
    for name, value in node.variables:
        m.put(environment, name, m.evaluate(value))
    with m.using(environment=environment):
        status = run(m, words)
    return _finish(m, status)


def _finish(m: Interpreter, status: Value) -> Value:
    m.put(m.outermost, STATUS, status)
    is_followed = all(isinstance(arm, Known) for _, arm in v.arms_of(status))
    if status is not v.ZERO and is_followed and not m.process.is_tested and m.get(m.environment, "-e") is v.TRUE:
        m.branch(succeeded(status), lambda: v.NULL, lambda: m.jump("exit", m.narrowed(status)))
        return v.ZERO
    return status


def run(m: Interpreter, words: Sequence[Value]) -> Value:
    if not m.state.is_live or not words:
        return v.ZERO
    name = v.text_of(words[0]) or ""
    if name not in ("exit", "return", "true", ":"):
        m.facts.calls.append(m.state.when)
    if function := m.get(m.environment, f"{name}()"):
        # Of a function that is defined on some paths only, the other paths have not called it.
        defined = [arm for _, arm in v.arms_of(function) if isinstance(arm, Closure)]
        return m.call(defined[0] if len(defined) == 1 else function, words[1:])
    if builtin := _BUILTINS.get(name):
        return builtin(m, list(words[1:]))
    return programs.start(m, words)


def redirect(m: Interpreter, node: ir.Redirect) -> Value:
    streams = _redirected(m, node, m.evaluate(node.target))
    inner = node.body
    while isinstance(inner, ir.Redirect):
        inner = inner.body
    if isinstance(inner, ir.Command) and inner.words == [ir.Const("exec")]:
        m.streams = streams
        return m.evaluate(node.body)
    with m.using(streams=streams):
        return m.evaluate(node.body)


def _redirected(m: Interpreter, node: ir.Redirect, target: Value) -> Streams:
    streams, name = m.streams, v.text_of(target)
    if node.operator.startswith("<"):
        given = target if node.operator == "<<" else m.open(target, "read")
        return streams._replace(stdin=given) if node.descriptor in ("", "0") else streams
    standard: dict[str | None, Sink] = {"/dev/stdout": streams.stdout, "/dev/stderr": streams.stderr, "/dev/null": None}
    if node.operator == ">&":
        standard |= {"1": streams.stdout, "2": streams.stderr, "-": None}
    if name not in standard and node.operator == ">&":
        m.gap("it writes to a descriptor of its own", hides_code=True)
    elif name not in standard:
        m.open(target, "append" if ">>" in node.operator else "write")
    sink = standard.get(name)
    if node.operator != ">&" and isinstance(sink, str):
        m.open(Known(f"/dev/{sink}"), "append")
    if node.operator.startswith("&"):
        return streams._replace(stdout=sink, stderr=sink)
    if node.descriptor == "2":
        return streams._replace(stderr=sink)
    return streams._replace(stdout=sink) if node.descriptor in ("", "1") else streams


def pipe(m: Interpreter, node: ir.Pipe) -> Value:
    text = m.streams.stdin
    for stage in node.stages[:-1]:
        with m.using(streams=m.streams._replace(stdin=text)):
            _, text = _captured(m, stage)
    with m.using(streams=m.streams._replace(stdin=text)):
        status = m.child(m.later(node.stages[-1]))
    return _finish(m, status)


def _captured(m: Interpreter, body: ir.Node) -> tuple[Value, Value]:
    return m.capture(lambda: m.child(m.later(body)))


def subshell(m: Interpreter, node: ir.Subshell) -> Value:
    if not node.captures:
        return _finish(m, m.child(m.later(node.body)))
    status, text = _captured(m, node.body)
    m.put(m.outermost, STATUS, status)
    return text


def _spaced(words: Sequence[Value]) -> Value:
    return v.concat([part for word in words for part in (Known(" "), word)][1:])


def unescaped(text: str) -> str:
    return re.sub(r"\\(033|.)", lambda match: _ESCAPES.get(match[1], match[0]), text)


def _echo(m: Interpreter, words: list[Value]) -> Value:
    flags = ""
    while words and (text := v.text_of(words[0])) in ("-n", "-e", "-ne", "-en", "-E"):
        flags += text or ""
        del words[0]
    m.write(m.streams.stdout, v.concat((_spaced(words), Known("" if "n" in flags else "\n"))))
    return v.ZERO


def _printf(m: Interpreter, words: list[Value]) -> Value:
    variable = None
    if len(words) > 2 and v.text_of(words[0]) == "-v":
        variable, words = v.text_of(words[1]), words[2:]
    words = words[1:] if words and v.text_of(words[0]) == "--" else words
    text = _formatted(m, words[0], words[1:]) if words else v.EMPTY
    if variable:
        assign(m, variable, text)
    else:
        m.write(m.streams.stdout, text)
    return v.ZERO


def _formatted(m: Interpreter, template: Value, arguments: list[Value]) -> Value:
    if (text := v.text_of(template)) is None:
        return v.concat((template, v.unknown(*arguments))) if arguments else template
    pieces = _CONVERSION.split(text)
    parts: list[Value] = []
    while True:
        m.spend(len(pieces))
        left = len(arguments)
        for index, piece in enumerate(pieces):
            if index % 2 == 0 or piece == "%%":
                parts.append(Known("%" if piece == "%%" else unescaped(piece)))
            elif arguments:
                parts.append(arguments.pop(0))
        if len(arguments) in (0, left):
            return v.concat(parts)


def _read(m: Interpreter, words: list[Value]) -> Value:
    names, skips = [], False
    for text in map(v.text_of, words):
        if not skips and text and text.isidentifier():
            names.append(text)
        skips = bool(text and text.startswith("-") and text[-1] in "dtnNpu")
    source = m.streams.stdin
    is_whole = len(names) == 1 and (v.is_payload(source) or "" in map(v.text_of, words))
    for name in names or ["REPLY"]:
        assign(m, name, source if is_whole else v.unknown(source, source=Source.PROGRAM))
    return programs.status_of(v.all_of((v.truth(source), v.Test(source.origins))))


def _source(m: Interpreter, words: list[Value]) -> Value:
    def one(path: Value) -> Value:
        name = v.text_of(path)
        text = loader.load(m, loader.located(m, name)) if name else None
        if name is None or text is None:
            assign(m, "<unread>", v.TRUE)
            return m.gap(
                f"it sources {name or 'a file whose name is computed'}, which could not be read", hides_code=True
            )
        code = Code("shell", loader.located(m, name))
        return v.ZERO if code in m.calls else m.until("return", lambda: loader.run_text(m, code, text))

    return m.over_arms(v.spelled_out(words[0]), one) if words else v.ONE


def _eval(m: Interpreter, words: list[Value]) -> Value:
    if (text := v.text_of(_spaced(words))) is None:
        assign(m, "<unread>", v.TRUE)
        return m.gap("it evaluates text that is computed", *words, hides_code=True)
    return loader.run_text(m, Code("shell", m.code.file, m.at.line - 1), text)


def _command(m: Interpreter, words: list[Value]) -> Value:
    if words and v.text_of(words[0]) in ("-v", "-V"):
        return _which(m, words[1:])
    builtin = _BUILTINS.get(v.text_of(words[0]) or "") if words else None
    return builtin(m, words[1:]) if builtin else programs.start(m, words)


def _which(m: Interpreter, words: list[Value]) -> Value:
    name = words[-1] if words else v.EMPTY
    is_own = m.get(m.environment, f"{v.text_of(name)}()") or v.text_of(name) in _BUILTINS
    found = name if is_own else v.each(name, lambda arm: programs.probe(m, arm))
    m.write(m.streams.stdout, found)
    return programs.status_of(v.truth(found))


def _set(m: Interpreter, words: list[Value]) -> Value:
    for index, text in enumerate(map(v.text_of, words)):
        if text == "--":
            assign(m, "@", v.Items(words[index + 1 :]))
            break
        if text == "errexit" or (text and text[0] in "-+" and "e" in text):
            assign(m, "-e", v.FALSE if text[0] == "+" else v.TRUE)
    return v.ZERO


def _shift(m: Interpreter, words: list[Value]) -> Value:
    count = v.text_of(words[0]) if words else "1"
    arguments = expand(m, "@")
    if isinstance(arguments, v.Items) and count and count.isdecimal() and len(count) < 4:
        assign(m, "@", v.Items(arguments.items[int(count) :]))
    else:
        assign(m, "@", v.unknown(arguments, source=Source.UNREAD))
    return v.ZERO


def _cd(m: Interpreter, words: list[Value]) -> Value:
    def folder(arm: Value) -> Value:
        return Known(loader.located(m, text)) if (text := v.text_of(arm)) else v.unknown(arm)

    assign(m, "PWD", v.each(v.spelled_out(words[-1]), folder) if words else Value())
    return v.ZERO


def _trap(m: Interpreter, words: list[Value]) -> Value:
    action = v.text_of(words[0]) if words else ""
    if action is not None and not os.path.basename(action).startswith(("rm ", "-")) and action:
        m.gap("it sets a trap")
        if "ERR" in map(v.text_of, words):
            assign(m, "-e", v.FALSE)
    return v.ZERO


def _lose_track(m: Interpreter, words: list[Value]) -> Value:
    for name in filter(None, map(v.text_of, words)):
        assign(m, name, v.unknown(m.streams.stdin, source=Source.PROGRAM))
    return v.unknown(source=Source.UNREAD)


def _last_status(m: Interpreter, words: list[Value]) -> Value:
    return words[0] if words else expand(m, STATUS)


_BUILTINS: dict[str, Callable[[Interpreter, list[Value]], Value]] = {
    "echo": _echo,
    "printf": _printf,
    "read": _read,
    "eval": _eval,
    "set": _set,
    "shift": _shift,
    "trap": _trap,
    "false": lambda m, words: v.ONE,
    "pwd": lambda m, words: m.write(m.streams.stdout, expand(m, "PWD")),
    "exit": lambda m, words: m.exit(_last_status(m, words)),
    "return": lambda m, words: m.jump("return", _last_status(m, words)),
    "break": lambda m, words: m.jump("break", v.ZERO),
    "continue": lambda m, words: m.jump("continue", v.ZERO),
    "exec": lambda m, words: m.jump("exit", programs.start(m, words)) if words else v.ZERO,
    **dict.fromkeys(("cd", "pushd"), _cd),
    **dict.fromkeys(("source", "."), _source),
    **dict.fromkeys(("command", "builtin"), _command),
    **dict.fromkeys(("which", "type", "hash"), _which),
    **dict.fromkeys(("mapfile", "readarray", "getopts", "let", "compgen"), _lose_track),
    **dict.fromkeys(("test", "["), lambda m, words: programs.status_of(conditions.evaluate(m, words, "equals"))),
    "[[": lambda m, words: programs.status_of(conditions.evaluate(m, words, "glob")),
    **dict.fromkeys(
        ("true", ":", "shopt", "umask", "wait", "disown", "ulimit", "popd", "alias", "setopt", "export", "unset"),
        lambda m, words: v.ZERO,
    ),
}
