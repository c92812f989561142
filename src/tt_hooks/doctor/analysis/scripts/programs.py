"""Starts a program: follows wrappers, interpreters and scripts, and knows what the common filters do to the payload."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from . import ir, loader
from . import values as v
from .execution import Code
from .facts import Start
from .json_values import parse_json, to_json
from .values import Known, Source, Value

if TYPE_CHECKING:
    from .interpreter import Interpreter

NOT_FOUND = Known(127)
_INTERPRETERS: dict[str, ir.Language] = {
    **dict.fromkeys(("sh", "bash", "dash", "zsh"), "shell"),
    **dict.fromkeys(("python", "py"), "python"),
    **dict.fromkeys(("node", "bun", "tsx", "ts-node", "deno"), "javascript"),
}
_BY_ENDING: dict[str, ir.Language] = {".sh": "shell", ".py": "python", ".js": "javascript", ".ts": "typescript"}
_WRAPPERS = {"env", "timeout", "gtimeout", "nice", "nohup", "time", "stdbuf", "setsid", "uv", "npx", "bunx"}
_VALUED = {"--with", "--python", "--project", "--directory", "--import", "--require", "--loader", "-X", "-W", "-o"}
_ONLY_A_STATUS = {"true": v.ZERO, "false": v.ONE}
_SILENT = {"mkdir", "rm", "mv", "cp", "touch", "chmod", "ln", "sleep", "rmdir", "kill"}
_FILTERS = {
    *("grep", "egrep", "rg", "sed", "awk", "cut", "tr", "head", "tail", "sort", "uniq", "wc", "tee", "base64"),
    *("md5sum", "shasum", "sha256sum", "cksum", "paste", "rev"),
}
_REPORTERS = {"git", "date", "ls", "find", "stat", "uname", "mktemp", "hostname", "whoami", "id", "seq", "which"}
_DEVELOPMENT_TOOLS = {
    *("npm", "pnpm", "yarn", "make", "just", "cargo", "go", "gofmt", "dotnet", "mvn", "gradle", "pip", "gh"),
    *("pytest", "ruff", "mypy", "black", "tsc", "eslint", "prettier", "jest", "vitest", "shellcheck"),
}
# Any other word alone may be an alias, which can run anything.
_GIT_COMMANDS = {
    *("status", "diff", "log", "branch", "add", "commit", "push", "pull", "fetch", "stash", "remote", "tag", "show"),
    *("rev-parse", "ls-files", "describe", "config", "diff-files", "write-tree"),
}
_ON_PATHS: dict[str, Callable[[str], str]] = {
    "dirname": lambda path: os.path.dirname(path) or ".",
    "basename": os.path.basename,
    "realpath": os.path.normpath,
    "readlink": os.path.normpath,
}
_JQ_PAIRS = ("--arg", "--argjson", "--slurpfile", "--rawfile")
_QUOTED_KEY = re.compile(r'"(\w{1,60})\\?"(?:\s|\\s|\[\[:space:\]\]|\[ \\t\]|[*+?]){0,6}:')
UNKNOWN_PART = "__unknown__"


def is_missing(ex: Interpreter, program: Value) -> bool:
    name = v.text_of(program)
    if (
        not name
        or not re.fullmatch(r"[\w.+-]+", name)
        or UNKNOWN_PART in name
        or ex.get(ex.environment, "PATH")
        or ex.get(ex.environment, "<unread>")
    ):
        return False
    return not ex.setting.is_installed(name)


def note_start(ex: Interpreter, program: Value, is_probe: bool = False) -> None:
    if (name := v.text_of(program)) and ex.state.is_live:
        ex.facts.starts.append(
            Start(name, is_missing(ex, program), is_probe, ex.process.is_tested, ex.at, ex.state.when)
        )


def probe(ex: Interpreter, program: Value) -> Value:
    """The program's name where it is installed."""
    if "/" in (v.text_of(program) or "/"):
        return ex.unknown(program, source=Source.FILE)
    note_start(ex, program, is_probe=True)
    return v.NULL if is_missing(ex, program) else program


def system_name(ex: Interpreter) -> str:
    return "Windows" if ex.setting.platform == "win32" else ex.setting.platform.capitalize()


def start(ex: Interpreter, words: Sequence[Value]) -> Value:
    """Gives the status."""
    if not words:
        return v.ZERO
    if isinstance(first := v.spelled_out(words[0]), v.Choice):
        return ex.over_arms(first, lambda arm: start(ex, [*getattr(arm, "items", (arm,)), *words[1:]]))
    program = v.text_of(words[0])
    if not program:
        return _unread(ex, "a program whose name is computed", words)
    note_start(ex, words[0])
    if is_missing(ex, words[0]):
        ex.write(ex.streams.stderr, v.unknown(source=Source.ERROR))
        return NOT_FOUND
    name = os.path.basename(program).removesuffix(".exe")
    if language := _INTERPRETERS.get(name.rstrip("0123456789.")):
        return _interpret(ex, name, language, words[1:])
    if name in _WRAPPERS:
        return _unwrap(ex, name, words[1:])
    if name in ("jq", "gojq", "jaq"):
        return _jq(ex, words[1:])
    if "/" in program and not program.startswith(("/bin/", "/usr/")):
        return _script(ex, None, words)
    return _ONLY_A_STATUS.get(name) or _utility(ex, name, words[1:])


def _unread(ex: Interpreter, what: str, words: Sequence[Value]) -> Value:
    result = ex.gap(f"it starts {what}", ex.streams.stdin, *words)
    for word in words:
        if len(reads := v.reads_in(word.origins)) == 1:
            reads[0].is_needed = True
    for sink in ex.streams[1:]:
        ex.write(sink, v.unknown(result, source=Source.PROGRAM))
    return v.unknown(result, source=Source.PROGRAM)


def _unwrap(ex: Interpreter, wrapper: str, words: Sequence[Value]) -> Value:
    rest, environment = list(words), ex.new_scope(ex.environment)
    while rest:
        text = v.text_of(rest[0].parts[0] if isinstance(rest[0], v.Text) else rest[0]) or ""
        if "=" in text and not text.startswith("-"):
            ex.put(environment, text.partition("=")[0], ex.unknown(rest[0]))
        elif not (text.startswith("-") or text[:1].isdigit() or text == "run"):
            break
        del rest[: 2 if text in _VALUED else 1]
    if wrapper.endswith("timeout") and rest and v.text_of(rest[0]) is None:
        del rest[0]
    if wrapper in ("uv", "npx", "bunx"):
        # These fetch what they run, so nothing that it needs can be called missing.
        ex.put(environment, "PATH", Value())
    with ex.using(environment=environment):
        if wrapper == "uv" and rest and (v.text_of(rest[0]) or "").endswith(".py"):
            return _script(ex, "python", rest)
        return start(ex, rest)


def _interpret(ex: Interpreter, program: str, language: ir.Language, words: Sequence[Value]) -> Value:
    rest = list(words)
    while rest and ((flag := v.text_of(rest[0]) or "").startswith("-") or flag == "run") and flag != "-":
        is_inline = flag in ("-e", "--eval", "-p") if language == "javascript" else re.fullmatch(r"-[a-zA-Z]*c", flag)
        if is_inline and len(rest) > 1:
            names = {"python": [Known("-c")], "shell": [] if rest[2:] else [Known("sh")]}.get(language, [])
            given = rest[3:] if language == "javascript" and rest[2:] and v.text_of(rest[2]) == "--" else rest[2:]
            return _inline(ex, language, rest[1], [*names, *given], prints=flag == "-p")
        if flag in ("-m", "--version", "-V", "-v", "--check", "-n"):
            return _unread(ex, f"{language} {flag}", words)
        del rest[: 2 if flag in _VALUED else 1]
    if rest and v.text_of(rest[0]) != "-":
        return ex.over_arms(v.spelled_out(rest[0]), lambda path: _script(ex, language, [path, *rest[1:]], program))
    text = ex.streams.stdin
    with ex.using(streams=ex.streams._replace(stdin=v.EMPTY)):
        return _inline(ex, language, text, rest or [Known("-")], first_line=1)


def code_text(code: Value) -> str | None:
    """Inline code, with a name in place of each part that the shell fills in."""
    parts = [v.text_of(part) for part in (code.parts if isinstance(code, v.Text) else (code,))]
    return "".join(UNKNOWN_PART if part is None else part for part in parts) if any(parts) else None


def _inline(
    ex: Interpreter, language: ir.Language, code: Value, words: list[Value], first_line: int = 0, prints: bool = False
) -> Value:
    text = code_text(code)
    if text is None:
        return _unread(ex, f"{language} code that is computed", [code])
    if code.origins:
        ex.depend_on(code)
        ex.gap("values are pasted into its inline code", *getattr(code, "parts", ()))
    text = f"console.log({text.rstrip().rstrip(';')})" if prints else text
    return loader.run_program(ex, Code(language, ex.code.file, ex.at.line - 1 + first_line), text, words or [v.EMPTY])


def _script(ex: Interpreter, language: ir.Language | None, words: Sequence[Value], program: str = "") -> Value:
    name = v.text_of(words[0])
    path = loader.located(ex, name) if name else None
    text = loader.load(ex, path) if path else None
    if path is None or text is None:
        return _unread(ex, f"{name or 'a script whose name is computed'}, which could not be read", words)
    if language is None:
        program, language = next(iter(_first_line(text)[-1:]), ""), _language_of(path, text)
    if language is None:
        return _unread(ex, f"{name}, which is in another language", words)
    if language == "javascript":
        language = loader.node_language(path)
    return loader.run_program(ex, Code(language, path), text, [Known(path), *words[1:]], program)


def _first_line(text: str) -> list[str]:
    """The programs that a script names after #!."""
    words = text[2:200].partition("\n")[0].split() if text.startswith("#!") else []
    return [os.path.basename(word).rstrip("0123456789.") for word in words if not word.startswith("-")]


def _language_of(path: str, text: str) -> ir.Language | None:
    if not text.startswith("#!"):
        return _BY_ENDING.get(os.path.splitext(path)[1], "shell")
    names = _first_line(text)
    return "python" if "uv" in names else next(filter(None, map(_INTERPRETERS.get, names)), None)


def _jq(ex: Interpreter, words: Sequence[Value]) -> Value:
    scope, flags, operands, rest = ex.new_scope(None), "", [], list(words)
    long_flags = {
        "--null-input": "n",
        "--join-output": "j",
        "--from-file": "f",
        "--raw-output": "r",
        "--exit-status": "e",
        "--raw-input": "R",
        "--slurp": "s",
    }
    while rest:
        word = rest.pop(0)
        text = v.text_of(word) or ""
        if text in _JQ_PAIRS and len(rest) > 1:
            name, value = v.text_of(rest.pop(0)), rest.pop(0)
            given = {"--arg": value, "--argjson": parse_json(ex, value)}.get(text)
            ex.put(scope, f"${name}", given or v.unknown(source=Source.FILE))
        elif text == "--indent":
            del rest[:1]
        elif text.startswith("-"):
            flags += long_flags.get(text, "") if text.startswith("--") else text
        else:
            operands.append(word)
    source = ex.open(operands[1], "read") if operands[1:] else ex.streams.stdin
    if "n" not in flags:
        source = ex.drain(source)
    if "R" in flags or "s" in flags:
        ex.put(scope, ".", ex.unknown(source, source=Source.PROGRAM) if "R" not in flags else source)
    else:
        ex.put(scope, ".", v.NULL if "n" in flags else parse_json(ex, source))
    program = code_text(operands[0]) if operands else "."
    if program is None or UNKNOWN_PART in program or "f" in flags:
        return _unread(ex, "a jq filter that is computed", words)
    with ex.using(scope=scope):
        result = loader.run_text(ex, Code("jq", ex.code.file, ex.at.line - 1), program)
    printed = v.each(result, lambda arm: _printed_by_jq(ex, arm, is_raw="r" in flags or "j" in flags))
    ex.write(ex.streams.stdout, printed)
    if "e" in flags:
        return status_of(v.truth(result))
    return v.ZERO if "n" in flags or v.is_payload(source) else ex.unknown(source)


def _printed_by_jq(ex: Interpreter, value: Value, is_raw: bool) -> Value:
    if isinstance(value, v.Input):
        value.read.printed_as = "raw" if is_raw else "json"
    if isinstance(ex.content(value), v.Record | v.Items) or (isinstance(value, v.Text) and not is_raw):
        return to_json(ex, value)
    if not is_raw and isinstance(value, Known) and isinstance(value.constant, str) and value.constant:
        return v.Json(value)
    return value


def status_of(test: Value) -> Value:
    return v.choose(
        (when, status) for when, status in (((test,), v.ZERO), ((v.negate(test),), v.ONE)) if when[0] is not v.FALSE
    )


def _utility(ex: Interpreter, name: str, words: Sequence[Value]) -> Value:
    operands = [word for word in words if not (v.text_of(word) or "").startswith("-")]
    if name in _FILTERS:
        return _filter(ex, name, words, operands)
    if name == "mkdir" and operands and len(operands) == len(words):
        # It fails the second time, which makes it a lock.
        return ex.open(operands[-1], "write")
    if name in _SILENT:
        if operands and name not in ("mkdir", "sleep", "chmod", "kill"):
            ex.open(operands[-1], "write")
        return v.unknown(source=Source.PROGRAM)
    if name == "cat":
        ex.write(ex.streams.stdout, v.concat([ex.drain(ex.open(path, "read")) for path in operands or [Known("-")]]))
        return v.unknown(source=Source.FILE) if operands else v.ZERO
    if name in _ON_PATHS and len(operands) == 1:
        change = _ON_PATHS[name]
        path = v.each(
            v.spelled_out(operands[0]), lambda arm: Known(change(text)) if (text := v.text_of(arm)) else v.unknown(arm)
        )
        ex.write(ex.streams.stdout, path)
        return v.ZERO
    if name == "git" and "--show-toplevel" in map(v.text_of, words):
        ex.write(ex.streams.stdout, Known(ex.setting.folder))
        return v.ZERO
    if name == "git" and len(operands) == 1 and v.text_of(operands[0]) not in _GIT_COMMANDS:
        return _unread(ex, f"git {v.text_of(operands[0]) or ''}".strip(), words)
    if name == "uname" and [v.text_of(word) for word in words] in ([], ["-s"]):
        ex.write(ex.streams.stdout, Known(system_name(ex)))
        return v.ZERO
    if name in _REPORTERS or name in _ON_PATHS:
        ex.write(ex.streams.stdout, v.unknown(*words, source=Source.PROGRAM))
        return v.unknown(*words, source=Source.PROGRAM)
    if name in _DEVELOPMENT_TOOLS:
        with ex.using(streams=ex.streams._replace(stdin=v.EMPTY)):
            return _unread(ex, name, words)
    return _unread(ex, name, words)


def _filter(ex: Interpreter, name: str, words: Sequence[Value], operands: Sequence[Value]) -> Value:
    flags = "".join(text for word in words if re.fullmatch(r"-\w+", text := v.text_of(word) or ""))
    is_search = name in ("grep", "egrep", "rg")
    reads_file = len(operands) > 1 and name in ("grep", "egrep", "rg", "sed", "awk") and "e" not in flags
    source = ex.open(operands[-1], "read") if reads_file else ex.streams.stdin
    if name == "tee":
        for path in operands:
            ex.open(path, "append" if "a" in flags else "write")
            if "a" not in flags:
                ex.save(path, source)
            ex.write(ex.streams.stderr if v.text_of(path) == "/dev/stderr" else None, source)
    if name == "tee" or (name == "head" and v.is_payload(source) and "c" in flags):
        ex.write(ex.streams.stdout, source)
        return v.ZERO
    names = [key for word in operands for key in _QUOTED_KEY.findall(v.text_of(word) or "")]
    if names and v.is_payload(source):
        keys = [ex.key((v.ANYWHERE, key)) for key in names]
        v.offer_alternatives(keys)
        source = v.unknown(*keys)
    result = v.unknown(source, *words, source=Source.PROGRAM)
    if not (is_search and "q" in flags):
        ex.write(
            ex.streams.stdout, v.EMPTY if v.truth(source) is v.FALSE and name != "wc" and "c" not in flags else result
        )
    if is_search and operands and not set(flags) & set("vixwf"):
        return status_of(ex.match(source, "regex", operands[0]) if v.truth(source) is not v.FALSE else v.FALSE)
    return status_of(v.all_of((v.truth(source), v.Test(result.origins)))) if is_search else v.ZERO
