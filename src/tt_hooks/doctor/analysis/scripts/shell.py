"""The shell itself: variables, redirections, pipes and builtins."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from . import ir, loader, operators, programs, shell_tests
from . import values as v
from .execution import PROCESS_ID, STATUS, Closure, Code, Sink, Streams
from .values import Known, Source, Value

if TYPE_CHECKING:
    from .interpreter import Interpreter

_SET_BY_SHELL = {"!", "-", "_", "RANDOM", "SECONDS", "LINENO", "PPID", "UID", "EUID", "IFS", "REPLY"}
_ESCAPES = {"n": "\n", "t": "\t", "\\": "\\", '"': '"', "a": "\a", "e": "\x1b", "033": "\x1b", "r": "\r"}
_ASSIGNMENT = rf"""(?:export |local )?(\w{{1,60}})=['"]?{programs.UNKNOWN_PART}['"]?"""
_CONVERSION = re.compile(r"(%%|%[-+ #0-9.*]{0,9}[a-zA-Z])")


def expand(ex: Interpreter, name: str) -> Value:
    if name == STATUS:
        return ex.get(ex.outermost, STATUS) or v.ZERO
    if name == "$":
        return PROCESS_ID
    if name == "BASH_VERSION" and ex.process.is_dash:
        return v.EMPTY
    if name == "BASH_SOURCE":
        return Known(ex.code.file or "")
    if name in ("BASH_VERSION", "OSTYPE"):
        return Known(
            "5" if name == "BASH_VERSION" else {"win32": "msys", "linux": "linux-gnu"}.get(p := ex.setting.platform, p)
        )
    if name == "PWD":
        return ex.get(ex.environment, name) or Known(ex.setting.folder)
    if name in ("@", "*", "#") or (name.isdecimal() and name != "0"):
        return v.each(ex.get(ex.environment, "@") or v.Items(()), lambda arguments: _positional(arguments, name))
    if name in _SET_BY_SHELL or name.startswith(("BASH", "PIPESTATUS", "OPT", "EPOCH")):
        return ex.get(ex.environment, name) or Value()
    if ex.get(ex.environment, "<unread>") and not ex.holder(ex.environment, name) and name not in ex.setting.variables:
        return v.unknown(source=Source.UNREAD)
    return ex.variable(name)


def _positional(arguments: Value, name: str) -> Value:
    if not isinstance(arguments, v.Items) or name == "@":
        return arguments
    if name == "#":
        return Known(len(arguments.items))
    if name == "*":
        return _spaced(arguments.items)
    return arguments.items[int(name) - 1] if len(name) < 4 and int(name) <= len(arguments.items) else v.EMPTY


def assign(ex: Interpreter, name: str, value: Value, is_local: bool = False) -> None:
    ex.put(ex.environment if is_local else ex.holder(ex.environment, name) or ex.outermost, name, value)


def succeeded(status: Value) -> Value:
    def is_zero(arm: Value) -> Value:
        return v.truth(Known(arm.constant in (0, "0", None))) if isinstance(arm, Known) else v.negate(arm)

    return v.holds(status, is_zero)


def command(ex: Interpreter, node: ir.Command) -> Value:
    words = operators.flattened([ex.evaluate(word) for word in node.words])
    if not node.variables:
        return _finish(ex, run(ex, words))
    environment = ex.new_scope(ex.environment)
    for name, value in node.variables:
        ex.put(environment, name, ex.evaluate(value))
    with ex.using(environment=environment):
        status = run(ex, words)
    return _finish(ex, status)


def _finish(ex: Interpreter, status: Value) -> Value:
    ex.put(ex.outermost, STATUS, status)
    is_followed = all(isinstance(arm, Known) for _, arm in v.arms_of(status))
    if status is not v.ZERO and is_followed and not ex.process.is_tested and ex.get(ex.environment, "-e") is v.TRUE:
        ex.branch(succeeded(status), lambda: v.NULL, lambda: ex.jump("exit", ex.narrowed(status)))
        return v.ZERO
    return status


def run(ex: Interpreter, words: Sequence[Value]) -> Value:
    if not ex.state.is_live or not words:
        return v.ZERO
    name = v.text_of(words[0]) or ""
    if name not in ("exit", "return", "true", ":"):
        ex.facts.calls.append(ex.state.when)
    if function := ex.get(ex.environment, f"{name}()"):
        # Of a function that is defined on some paths only, the other paths have not called it.
        defined = [arm for _, arm in v.arms_of(function) if isinstance(arm, Closure)]
        return ex.call(defined[0] if len(defined) == 1 else function, words[1:])
    if ex.process.is_dash and (name == "[[" or (name == "source" and not ex.process.is_tested)):
        ex.facts.bashisms.append((name, ex.at, ex.state.when))
    if builtin := _BUILTINS.get(name):
        return builtin(ex, list(words[1:]))
    return programs.start(ex, words)


def redirect(ex: Interpreter, node: ir.Redirect) -> Value:
    target = ex.evaluate(node.target)
    streams = _redirected(ex, node, target)
    inner = node.body
    while isinstance(inner, ir.Redirect):
        inner = inner.body
    if isinstance(inner, ir.Command) and inner.words == [ir.Const("exec")]:
        ex.streams = streams
        return ex.evaluate(node.body)
    if node.operator == ">" and not node.descriptor and streams.stdout is None and v.text_of(target) != "/dev/null":
        status, text = ex.capture(ex.later(node.body))
        ex.save(target, text)
        return status
    with ex.using(streams=streams):
        return ex.evaluate(node.body)


def _redirected(ex: Interpreter, node: ir.Redirect, target: Value) -> Streams:
    streams, name = ex.streams, v.text_of(target)
    if node.operator.startswith("<"):
        given = ex.as_stdin(target) if node.operator == "<<" else ex.open(target, "read")
        return streams._replace(stdin=given) if node.descriptor in ("", "0") else streams
    standard: dict[str | None, Sink] = {"/dev/stdout": streams.stdout, "/dev/stderr": streams.stderr, "/dev/null": None}
    if node.operator == ">&":
        standard |= {"1": streams.stdout, "2": streams.stderr, "-": None}
    if name not in standard and node.operator == ">&":
        ex.gap("it writes to a descriptor of its own", hides_code=True)
    elif name not in standard:
        ex.open(target, "append" if ">>" in node.operator else "write")
    sink = standard.get(name)
    if node.operator != ">&" and isinstance(sink, str):
        ex.open(Known(f"/dev/{sink}"), "append")
    if node.operator.startswith("&"):
        return streams._replace(stdout=sink, stderr=sink)
    if node.descriptor == "2":
        return streams._replace(stderr=sink)
    return streams._replace(stdout=sink) if node.descriptor in ("", "1") else streams


def pipe(ex: Interpreter, node: ir.Pipe) -> Value:
    text = ex.streams.stdin
    for stage in node.stages[:-1]:
        with ex.using(streams=ex.streams._replace(stdin=text)):
            text = ex.as_stdin(_captured(ex, stage)[1])
    with ex.using(streams=ex.streams._replace(stdin=text)):
        status = ex.child(ex.later(node.stages[-1]))
    return _finish(ex, status)


def _captured(ex: Interpreter, body: ir.Node) -> tuple[Value, Value]:
    return ex.capture(lambda: ex.child(ex.later(body)))


def subshell(ex: Interpreter, node: ir.Subshell) -> Value:
    if not node.captures:
        return _finish(ex, ex.child(ex.later(node.body)))
    status, text = _captured(ex, node.body)
    ex.put(ex.outermost, STATUS, status)
    return text


def _spaced(words: Sequence[Value]) -> Value:
    return v.concat([part for word in words for part in (Known(" "), word)][1:])


def unescaped(text: str) -> str:
    return re.sub(r"\\(033|.)", lambda match: _ESCAPES.get(match[1], match[0]), text)


def _echo(ex: Interpreter, words: list[Value]) -> Value:
    flags = ""
    while words and (text := v.text_of(words[0])) in ("-n", "-e", "-ne", "-en", "-E"):
        flags += text or ""
        del words[0]
    ex.write(ex.streams.stdout, v.concat((_spaced(words), Known("" if "n" in flags else "\n"))))
    return v.ZERO


def _printf(ex: Interpreter, words: list[Value]) -> Value:
    variable = None
    if len(words) > 2 and v.text_of(words[0]) == "-v":
        variable, words = v.text_of(words[1]), words[2:]
    words = words[1:] if words and v.text_of(words[0]) == "--" else words
    text = _formatted(ex, words[0], words[1:]) if words else v.EMPTY
    if variable:
        assign(ex, variable, text)
    else:
        ex.write(ex.streams.stdout, text)
    return v.ZERO


def _formatted(ex: Interpreter, template: Value, arguments: list[Value]) -> Value:
    if (text := v.text_of(template)) is None:
        return v.concat((template, v.unknown(*arguments))) if arguments else template
    pieces = _CONVERSION.split(text)
    parts: list[Value] = []
    while True:
        ex.count_steps(len(pieces))
        left = len(arguments)
        for index, piece in enumerate(pieces):
            if index % 2 == 0 or piece == "%%":
                parts.append(Known("%" if piece == "%%" else unescaped(piece)))
            elif arguments:
                parts.append(arguments.pop(0))
        if len(arguments) in (0, left):
            return v.concat(parts)


def _read(ex: Interpreter, words: list[Value]) -> Value:
    names, skips = [], False
    for text in map(v.text_of, words):
        if not skips and text and text.isidentifier():
            names.append(text)
        skips = bool(text and text.startswith("-") and text[-1] in "dtnNpu")
    source = ex.streams.stdin
    is_whole = len(names) == 1 and (v.is_payload(source) or "" in map(v.text_of, words))
    cells = row.cells if isinstance(row := v.trimmed(source), v.Row) and len(row.cells) == len(names) else ()
    for index, name in enumerate(names or ["REPLY"]):
        whole = source if is_whole else v.unknown(source, source=Source.PROGRAM)
        assign(ex, name, cells[index] if cells else whole)
    return programs.status_of(v.all_of((v.truth(source), v.Test(source.origins))))


def _source(ex: Interpreter, words: list[Value]) -> Value:
    def one(path: Value) -> Value:
        name = v.text_of(path)
        text = loader.load(ex, loader.located(ex, name)) if name else None
        if name is None or text is None:
            assign(ex, "<unread>", v.TRUE)
            return ex.gap(
                f"it sources {name or 'a file whose name is computed'}, which could not be read", hides_code=True
            )
        code = Code("shell", loader.located(ex, name))
        return v.ZERO if code in ex.calls else ex.until("return", lambda: loader.run_text(ex, code, text))

    return ex.over_arms(v.spelled_out(words[0]), one) if words else v.ONE


def _eval(ex: Interpreter, words: list[Value]) -> Value:
    code = _spaced(words)
    if (text := v.text_of(code)) is None:
        template = programs.code_text(code) or ""
        values = [part for part in getattr(code, "parts", ()) if not isinstance(part, Known)]
        names = re.findall(_ASSIGNMENT, template)
        if len(names) == len(values) > 0 and not re.sub(_ASSIGNMENT, "", template).strip("; \t\n"):
            for name, value in zip(names, values, strict=True):
                assign(ex, name, value)
            return v.ZERO
        assign(ex, "<unread>", v.TRUE)
        return ex.gap("it evaluates text that is computed", *words, hides_code=True)
    return loader.run_text(ex, Code("shell", ex.code.file, ex.at.line - 1), text)


def _command(ex: Interpreter, words: list[Value]) -> Value:
    if words and v.text_of(words[0]) in ("-v", "-V"):
        return _which(ex, words[1:])
    builtin = _BUILTINS.get(v.text_of(words[0]) or "") if words else None
    return builtin(ex, words[1:]) if builtin else programs.start(ex, words)


def _which(ex: Interpreter, words: list[Value]) -> Value:
    name = words[-1] if words else v.EMPTY
    is_own = ex.get(ex.environment, f"{v.text_of(name)}()") or v.text_of(name) in _BUILTINS
    found = name if is_own else v.each(name, lambda arm: programs.probe(ex, arm))
    ex.write(ex.streams.stdout, found)
    return programs.status_of(v.truth(found))


def _set(ex: Interpreter, words: list[Value]) -> Value:
    for index, text in enumerate(map(v.text_of, words)):
        if text == "--":
            assign(ex, "@", v.Items(words[index + 1 :]))
            break
        if text == "errexit" or (text and text[0] in "-+" and "e" in text):
            assign(ex, "-e", v.FALSE if text[0] == "+" else v.TRUE)
    return v.ZERO


def _shift(ex: Interpreter, words: list[Value]) -> Value:
    count = v.text_of(words[0]) if words else "1"
    arguments = expand(ex, "@")
    if isinstance(arguments, v.Items) and count and count.isdecimal() and len(count) < 4:
        assign(ex, "@", v.Items(arguments.items[int(count) :]))
    else:
        assign(ex, "@", v.unknown(arguments, source=Source.UNREAD))
    return v.ZERO


def _cd(ex: Interpreter, words: list[Value]) -> Value:
    def folder(arm: Value) -> Value:
        return Known(loader.located(ex, text)) if (text := v.text_of(arm)) else v.unknown(arm)

    assign(ex, "PWD", v.each(v.spelled_out(words[-1]), folder) if words else Value())
    return v.ZERO


def _trap(ex: Interpreter, words: list[Value]) -> Value:
    action = v.text_of(words[0]) if words else ""
    if action is not None and not os.path.basename(action).startswith(("rm ", "-")) and action:
        ex.gap("it sets a trap")
        if not {"EXIT", "0"}.isdisjoint(map(v.text_of, words[1:])):
            assign(ex, loader.EXIT_TRAP, Known(action, ex.at))
        if "ERR" in map(v.text_of, words):
            assign(ex, "-e", v.FALSE)
    return v.ZERO


def _assign_unknown(ex: Interpreter, words: list[Value]) -> Value:
    for name in filter(None, map(v.text_of, words)):
        assign(ex, name, v.unknown(ex.streams.stdin, source=Source.PROGRAM))
    return v.unknown(source=Source.UNREAD)


def _placed(ex: Interpreter, status: Value) -> Value:
    """A function's status may become the script's."""
    is_chosen = isinstance(status, Known) and not status.at and v.text_of(status) in ("1", "2")
    return Known(int(v.text_of(status) or 0), ex.at) if is_chosen else status


def _last_status(ex: Interpreter, words: list[Value]) -> Value:
    return words[0] if words else expand(ex, STATUS)


_BUILTINS: dict[str, Callable[[Interpreter, list[Value]], Value]] = {
    "echo": _echo,
    "printf": _printf,
    "read": _read,
    "eval": _eval,
    "set": _set,
    "shift": _shift,
    "trap": _trap,
    "false": lambda ex, words: Known(1, ex.at),
    "pwd": lambda ex, words: ex.write(ex.streams.stdout, expand(ex, "PWD")),
    "exit": lambda ex, words: ex.exit(_last_status(ex, words)),
    "return": lambda ex, words: ex.jump("return", _placed(ex, _last_status(ex, words))),
    "break": lambda ex, words: ex.jump("break", v.ZERO),
    "continue": lambda ex, words: ex.jump("continue", v.ZERO),
    "exec": lambda ex, words: ex.jump("exit", programs.start(ex, words)) if words else v.ZERO,
    **dict.fromkeys(("cd", "pushd"), _cd),
    **dict.fromkeys(("source", "."), _source),
    **dict.fromkeys(("command", "builtin"), _command),
    **dict.fromkeys(("which", "type", "hash"), _which),
    **dict.fromkeys(("mapfile", "readarray", "getopts", "let", "compgen"), _assign_unknown),
    **dict.fromkeys(("test", "["), lambda ex, words: programs.status_of(shell_tests.evaluate(ex, words, "equals"))),
    "[[": lambda ex, words: programs.status_of(shell_tests.evaluate(ex, words, "glob")),
    **dict.fromkeys(
        ("true", ":", "shopt", "umask", "wait", "disown", "ulimit", "popd", "alias", "setopt", "export", "unset"),
        lambda ex, words: v.ZERO,
    ),
}
