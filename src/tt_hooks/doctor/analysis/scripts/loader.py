"""Finds the code behind a file name, an import or an inline program, and runs the interpreter over it."""

from __future__ import annotations

import codecs
import os
import stat
import sys
from collections.abc import Sequence
from functools import lru_cache
from importlib import import_module as import_reader
from typing import TYPE_CHECKING

from . import ir
from . import values as v
from .machine import Code, External, Scope
from .values import Known, Source, Value

if TYPE_CHECKING:
    from .interpreter import Interpreter

MAX_BYTES = 400_000
MAX_FILES = 80
MAX_NESTING = 24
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


def located(m: Interpreter, path: str) -> str:
    folder = v.text_of(m.get(m.environment, "PWD") or v.NULL) or m.setting.folder
    return os.path.normpath(os.path.join(folder, path))


def exists(m: Interpreter, path: Value, *_: Value) -> Value:
    def test(arm: Value) -> Value:
        # Code is there or not. Any other file may come and go during a session.
        if (name := v.text_of(arm) or "").endswith(_CODE_ENDINGS):
            return v.truth(Known(os.path.isfile(located(m, name))))
        return v.all_of((v.truth(arm), v.Test(arm.origins | {Source.FILE})))

    return v.holds(v.spelled_out(path), test)


def run_text(m: Interpreter, code: Code, text: str) -> Value:
    """Runs it in the current scope."""
    if len(m.calls) > MAX_NESTING or len(text) > MAX_BYTES:
        return m.gap("the code is too long or nested too deeply", hides_code=True)
    m.spend(len(text) // _BYTES_PER_STEP)
    try:
        program = lower(code.language, text)
    except ir.UnreadableError as error:
        return m.gap(f"its {code.language} could not be parsed: {error}", hides_code=True)
    with m.using(code=code, line=1, calls=[*m.calls, code]):
        return m.evaluate(program)


def load(m: Interpreter, path: str) -> str | None:
    if path not in m.facts.files and len(m.facts.files) >= MAX_FILES:
        return None
    text = source_of(path)
    if text is not None and path not in m.facts.files:
        m.facts.files.append(path)
    return text


def run_program(m: Interpreter, code: Code, text: str, arguments: Sequence[Value]) -> Value:
    """Runs it as a process of its own. `arguments` starts with the script's name."""

    def main() -> Value:
        if code.language == "shell":
            m.put(scope, "0", arguments[0])
            m.put(scope, "@", v.Items(arguments[1:]))
            m.put(scope, "-e", v.FALSE)
            return run_text(m, code, text)
        m.put(
            m.process.scope, "argv", m.allocate(v.Items([Known("node")] * (code.language != "python") + [*arguments]))
        )
        m.process.import_folders.append(os.path.dirname(v.text_of(arguments[0]) or "") or located(m, "."))
        _prepare(m, scope, code, is_main=True)
        result = m.until("return", lambda: run_text(m, code, text))
        if Source.UNREAD in result.origins:
            for sink in m.streams[1:]:
                m.write(sink, result)
            return result
        return m.get(m.process.scope, "exitCode") or v.ZERO

    environment = m.new_scope(m.environment)
    scope = environment if code.language == "shell" else m.new_scope(None)
    with m.using(scope=scope, environment=environment):
        return m.child(main, arguments)


def _prepare(m: Interpreter, scope: Scope, code: Code, is_main: bool) -> Value:
    """Sets what a module finds in its scope, and gives Node's `module`."""
    file, folder = Known(code.file or ""), Known(os.path.dirname(code.file or ""))
    if code.language == "python":
        m.put(scope, "__file__", file)
        m.put(scope, "__name__", Known("__main__" if is_main else "module"))
        return scope
    exports = m.allocate(v.Record({}))
    module = m.allocate(v.Record({"exports": exports}))
    meta = v.Record({"url": file, "dirname": folder, "dir": folder, "main": Known(is_main)}, is_open=True)
    main = m.process.modules.setdefault("", module)
    names = {"__filename": file, "__dirname": folder, "module": module, "exports": exports}
    for name, value in {**names, "import.meta": meta, "require.main": main}.items():
        m.put(scope, name, value)
    return module


def import_module(m: Interpreter, module: Value) -> Value:
    name = v.text_of(module)
    if name is None:
        return m.gap("it imports a module whose name is computed", hides_code=True)
    if m.code.language == "python":
        path, is_standard = _python_file(m, name), name.partition(".")[0] in sys.stdlib_module_names
    else:
        path, is_standard = _node_file(m, name), name.startswith("node:") or name.partition("/")[0] in _NODE_MODULES
    if is_standard:
        return External(name.removeprefix("node:").partition("/")[0])
    if path and path.endswith(".json"):
        return v.unknown(source=Source.FILE)
    return (path and _module(m, path)) or External(name, frozenset((Source.UNREAD,)))


def run_as_main(m: Interpreter, path: Value) -> Value:
    """Runs another file inside this process."""
    name = located(m, v.text_of(path) or "")
    if (text := load(m, name)) is None:
        return m.gap("it runs a script that could not be read", hides_code=True)
    code, scope = Code("python" if m.code.language == "python" else node_language(name), name), m.new_scope(None)
    m.process.modules.pop("", None)
    m.process.import_folders.append(os.path.dirname(name))
    with m.using(scope=scope):
        _prepare(m, scope, code, is_main=True)
        return m.until("return", lambda: run_text(m, code, text))


def import_submodule(m: Interpreter, package: str, name: str) -> Value | None:
    inner = package + name if package.endswith(".") else f"{package}.{name}"
    return import_module(m, Known(inner)) if _python_file(m, inner) else None


def import_everything(m: Interpreter, module: Value) -> Value:
    found = import_module(m, module)
    if not isinstance(found, Scope):
        return m.gap(f"it imports everything from {v.text_of(module)}", hides_code=True)
    m.spend(len(m.state.store) // 10)
    for scope, name in list(m.state.store):
        if scope is found and not name.startswith(("_", "<")):
            m.put(m.scope, name, m.state.store[scope, name])
    return v.NULL


def _module(m: Interpreter, path: str) -> Value | None:
    known = m.process.modules.get(path)
    # A module that was imported on another branch has left nothing on this one.
    if isinstance(known, Scope) and m.get(known, "<loaded>"):
        return _exports(m, known)
    if (text := load(m, path)) is None:
        return None
    code = Code("python" if m.code.language == "python" else node_language(path), path)
    scope = m.process.modules[path] = m.new_scope(None)
    m.put(scope, "<loaded>", v.TRUE)
    with m.using(scope=scope):
        _prepare(m, scope, code, is_main=False)
        m.until("return", lambda: run_text(m, code, text))
    return _exports(m, scope)


def _exports(m: Interpreter, scope: Scope) -> Value:
    module = m.content(m.get(scope, "module") or v.NULL)
    if m.code.language == "python":
        return scope
    return module.fields["exports"] if isinstance(module, v.Record) else m.gap("its exports depend on a condition")


def node_language(path: str) -> ir.Language:
    return "typescript" if path.endswith((".ts", ".mts", ".cts")) else "javascript"


def _python_file(m: Interpreter, name: str) -> str | None:
    bare = name.lstrip(".")
    folders = m.process.import_folders[-MAX_FILES:]
    if bare != name:
        folders = [os.path.join(os.path.dirname(m.code.file or ""), *[".."] * (len(name) - len(bare) - 1))]
    elif name.partition(".")[0] in sys.stdlib_module_names:
        return None
    stems = [os.path.join(folder, *bare.split(".")) for folder in reversed(folders)]
    return _first_file([stem + ending for stem in stems for ending in (".py", "/__init__.py")])


def _node_file(m: Interpreter, name: str) -> str | None:
    if not name.startswith(".") and not os.path.isabs(name):
        return None
    stem = os.path.join(os.path.dirname(m.code.file or "") or located(m, "."), name)
    return _first_file([*(stem + ending for ending in _SCRIPT_ENDINGS), stem.removesuffix(".js") + ".ts"])


def _first_file(paths: list[str]) -> str | None:
    return next((os.path.normpath(path) for path in paths if os.path.isfile(path)), None)
