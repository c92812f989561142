"""Finds the code behind a file name, an import or an inline program, and runs the interpreter over it."""

from __future__ import annotations

import codecs
import os
import re
import stat
import sys
from collections.abc import Sequence
from functools import lru_cache
from importlib import import_module as import_reader
from typing import TYPE_CHECKING

from . import ir
from . import values as v
from .execution import STATUS, Code, External, Scope
from .facts import Gap
from .values import Known, Source, Value

if TYPE_CHECKING:
    from .interpreter import Interpreter

MAX_BYTES = 400_000
MAX_FILES = 80
MAX_NESTING = 24
EXIT_TRAP = "<exit trap>"
_FIRST_ARGUMENT = re.compile(r"\$\{?1\b|\bargv\b")
_BYTES_PER_STEP = 20
_SCRIPT_ENDINGS = ("", ".js", ".cjs", ".mjs", ".ts", ".mts", "/index.js", "/index.ts")
_CODE_ENDINGS = (".sh", ".bash", ".py", ".js", ".mjs", ".cjs", ".ts")
_NODE_MODULES = {
    *("fs", "path", "os", "url", "util", "crypto", "child_process", "readline", "process", "module", "http"),
    *("https", "net", "events", "stream", "buffer", "assert", "zlib", "tty", "timers", "perf_hooks"),
}


@lru_cache(maxsize=256)
def lower(language: ir.Language, text: str) -> ir.Node:
    reader = import_reader(f"{__package__}.readers.{'javascript' if language == 'typescript' else language}")
    program: ir.Node = reader.lower(text, is_typed=True) if language == "typescript" else reader.lower(text)
    return program


def source_of(path: str) -> str | None:
    """None for whatever is not a text file of a sane size."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_BYTES:
            return None
        with open(path, "rb") as file:
            data = file.read(MAX_BYTES)
    except (OSError, ValueError):
        return None
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")
    return None if "\0" in text else text.replace("\r\n", "\n")


def located(ex: Interpreter, path: str) -> str:
    folder = v.text_of(ex.get(ex.environment, "PWD") or v.NULL) or ex.setting.folder
    return os.path.normpath(os.path.join(folder, path))


def exists(ex: Interpreter, path: Value, *_: Value) -> Value:
    def test(arm: Value) -> Value:
        # Code is there or not. Any other file may come and go during a session.
        if (name := v.text_of(arm) or "").endswith(_CODE_ENDINGS):
            return v.truth(Known(os.path.isfile(located(ex, name))))
        return v.all_of((v.truth(arm), v.Test(arm.origins | {Source.FILE})))

    return v.holds(v.spelled_out(path), test)


def run_text(ex: Interpreter, code: Code, text: str) -> Value:
    """Runs it in the current scope."""
    if len(ex.calls) > MAX_NESTING or len(text) > MAX_BYTES:
        return ex.gap("the code is too long or nested too deeply", hides_code=True)
    ex.count_steps(len(text) // _BYTES_PER_STEP)
    try:
        program = lower(code.language, text)
    except ir.UnreadableError as error:
        return ex.gap(f"its {code.language} could not be parsed: {error}", hides_code=True)
    with ex.using(code=code, line=1, calls=[*ex.calls, code]):
        return ex.evaluate(program)


def load(ex: Interpreter, path: str) -> str | None:
    if path not in ex.facts.files and len(ex.facts.files) >= MAX_FILES:
        return None
    text = source_of(path)
    if text is not None and path not in ex.facts.files:
        ex.facts.files.append(path)
    return text


def run_program(ex: Interpreter, code: Code, text: str, arguments: Sequence[Value], shell: str = "") -> Value:
    """Runs it as a process of its own. `arguments` starts with the script's name."""
    if len(arguments) == 1 and ex.facts.files == [code.file] and _FIRST_ARGUMENT.search(text):
        ex.facts.may_want_argument = True
        if ex.setting.passes_argument:
            arguments = [*arguments, ex.payload()]

    def main() -> Value:
        if code.language == "shell":
            ex.put(scope, "0", arguments[0])
            ex.put(scope, "@", v.Items(arguments[1:]))
            ex.put(scope, "-e", v.FALSE)
            ex.process.is_dash = shell == "dash" or (shell == "sh" and ex.setting.sh_is_dash)
            return _run_with_trap(ex, code, text) if "trap " in text else run_text(ex, code, text)
        ex.put(
            ex.process.scope, "argv", ex.allocate(v.Items([Known("node")] * (code.language != "python") + [*arguments]))
        )
        ex.process.import_folders.append(os.path.dirname(v.text_of(arguments[0]) or "") or located(ex, "."))
        _prepare(ex, scope, code, is_main=True)
        result = ex.until("return", lambda: run_text(ex, code, text))
        if Source.UNREAD in result.origins:
            for sink in ex.streams[1:]:
                ex.write(sink, result)
            return result
        return ex.get(ex.process.scope, "exitCode") or v.ZERO

    environment = ex.new_scope(ex.environment)
    scope = environment if code.language == "shell" else ex.new_scope(None)
    with ex.using(scope=scope, environment=environment):
        return ex.child(main, arguments)


def _run_with_trap(ex: Interpreter, code: Code, text: str) -> Value:
    """A trap on EXIT may replace the status."""
    ex.put(ex.scope, EXIT_TRAP, v.NULL)
    status = ex.until("exit", lambda: run_text(ex, code, text))

    def run_trap(action: Value) -> Value:
        if isinstance(action, Known) and action.at:
            ex.put(ex.outermost, STATUS, status)
            run_text(ex, Code("shell", action.at.file, action.at.line - 1), v.spelling(action.constant))
        return v.NULL

    ex.over_arms(ex.get(ex.scope, EXIT_TRAP) or v.NULL, run_trap)
    return status


def _prepare(ex: Interpreter, scope: Scope, code: Code, is_main: bool) -> Value:
    """Sets what a module finds in its scope, and gives Node's `module`."""
    file, folder = Known(code.file or ""), Known(os.path.dirname(code.file or ""))
    if code.language == "python":
        ex.put(scope, "__file__", file)
        ex.put(scope, "__name__", Known("__main__" if is_main else "module"))
        return scope
    exports = ex.allocate(v.Record({}))
    module = ex.allocate(v.Record({"exports": exports}))
    meta = v.Record({"url": file, "dirname": folder, "dir": folder, "main": Known(is_main)}, is_open=True)
    main = ex.process.modules.setdefault("", module)
    names = {"__filename": file, "__dirname": folder, "module": module, "exports": exports}
    for name, value in {**names, "import.meta": meta, "require.main": main}.items():
        ex.put(scope, name, value)
    return module


def import_module(ex: Interpreter, module: Value) -> Value:
    name = v.text_of(module)
    if name is None:
        return ex.gap("it imports a module whose name is computed", hides_code=True)
    if ex.code.language == "python":
        path, is_standard = _python_file(ex, name), name.partition(".")[0] in sys.stdlib_module_names
    else:
        path, is_standard = _node_file(ex, name), name.startswith("node:") or name.partition("/")[0] in _NODE_MODULES
    if is_standard:
        return External(name.removeprefix("node:").partition("/")[0])
    if path and path.endswith(".json"):
        return v.unknown(source=Source.FILE)
    if not path and ex.code.language == "python" and not ex.process.is_in_try and not ex.get(ex.environment, "PATH"):
        reason = f"it imports {name}, and only running it shows whether that is installed"
        ex.facts.gaps.append(Gap(reason, ex.at, ex.state.when, may_crash=True))
    return (path and _module(ex, path)) or External(name, frozenset((Source.UNREAD,)))


def run_as_main(ex: Interpreter, path: Value) -> Value:
    """Runs another file inside this process."""
    name = located(ex, v.text_of(path) or "")
    if (text := load(ex, name)) is None:
        return ex.gap("it runs a script that could not be read", hides_code=True)
    code, scope = Code("python" if ex.code.language == "python" else node_language(name), name), ex.new_scope(None)
    ex.process.modules.pop("", None)
    ex.process.import_folders.append(os.path.dirname(name))
    with ex.using(scope=scope):
        _prepare(ex, scope, code, is_main=True)
        return ex.until("return", lambda: run_text(ex, code, text))


def import_submodule(ex: Interpreter, package: str, name: str) -> Value | None:
    inner = package + name if package.endswith(".") else f"{package}.{name}"
    return import_module(ex, Known(inner)) if _python_file(ex, inner) else None


def import_everything(ex: Interpreter, module: Value) -> Value:
    found = import_module(ex, module)
    if not isinstance(found, Scope):
        return ex.gap(f"it imports everything from {v.text_of(module)}", hides_code=True)
    ex.count_steps(len(ex.state.store) // 10)
    for scope, name in list(ex.state.store):
        if scope is found and not name.startswith(("_", "<")):
            ex.put(ex.scope, name, ex.state.store[scope, name])
    return v.NULL


def _module(ex: Interpreter, path: str) -> Value | None:
    known = ex.process.modules.get(path)
    # A module that was imported on another branch has left nothing on this one.
    if isinstance(known, Scope) and ex.get(known, "<loaded>"):
        return _exports(ex, known)
    if (text := load(ex, path)) is None:
        return None
    code = Code("python" if ex.code.language == "python" else node_language(path), path)
    scope = ex.process.modules[path] = ex.new_scope(None)
    ex.put(scope, "<loaded>", v.TRUE)
    with ex.using(scope=scope):
        _prepare(ex, scope, code, is_main=False)
        ex.until("return", lambda: run_text(ex, code, text))
    return _exports(ex, scope)


def _exports(ex: Interpreter, scope: Scope) -> Value:
    module = ex.content(ex.get(scope, "module") or v.NULL)
    if ex.code.language == "python":
        return scope
    return module.fields["exports"] if isinstance(module, v.Record) else ex.gap("its exports depend on a condition")


def node_language(path: str) -> ir.Language:
    return "typescript" if path.endswith((".ts", ".mts", ".cts")) else "javascript"


def _python_file(ex: Interpreter, name: str) -> str | None:
    bare = name.lstrip(".")
    folders = ex.process.import_folders[-MAX_FILES:]
    if bare != name:
        folders = [os.path.join(os.path.dirname(ex.code.file or ""), *[".."] * (len(name) - len(bare) - 1))]
    elif name.partition(".")[0] in sys.stdlib_module_names:
        return None
    stems = [os.path.join(folder, *bare.split(".")) for folder in reversed(folders)]
    return _first_file([stem + ending for stem in stems for ending in (".py", "/__init__.py")])


def _node_file(ex: Interpreter, name: str) -> str | None:
    if not name.startswith(".") and not os.path.isabs(name):
        return None
    stem = os.path.join(os.path.dirname(ex.code.file or "") or located(ex, "."), name)
    return _first_file([*(stem + ending for ending in _SCRIPT_ENDINGS), stem.removesuffix(".js") + ".ts"])


def _first_file(paths: list[str]) -> str | None:
    return next((os.path.normpath(path) for path in paths if os.path.isfile(path)), None)
