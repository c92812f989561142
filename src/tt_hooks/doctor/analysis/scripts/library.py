"""The standard libraries of Python and Node, as far as they touch the payload, the streams, files and programs."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from . import loader, objects, operators, programs
from . import values as v
from .arguments import Parser
from .machine import Closure, External, Raised, Sink, Streams
from .serialising import parse_json, to_json
from .values import Known, Source, Value

if TYPE_CHECKING:
    from .interpreter import Interpreter

Keywords = Mapping[str, Value]
_STREAMS = {
    **dict.fromkeys(("sys.stdout", "sys.__stdout__", "process.stdout", "Bun.stdout", "1", "/dev/stdout"), "stdout"),
    **dict.fromkeys(("sys.stderr", "sys.__stderr__", "process.stderr", "Bun.stderr", "2", "/dev/stderr"), "stderr"),
}
_TRANSPARENT = ("buffer", "promises", "default", "posix")
_FILE_MODULES = ("fs.", "os.path.", "os.stat", "os.listdir", "glob.", "shutil.", "sqlite3.", "tempfile.")
_FILE_CHANGES = ("unlink", "remove", "rename", "replace", "rmSync", "writeFile", "copy", "move", "connect", "utime")


class Resolver(Value):
    """The function that settles a promise."""

    def __init__(self) -> None:
        self.results: list[Value] = []


class Compiled(Value):
    def __init__(self, path: Value) -> None:
        self.path = path


def attribute(m: Interpreter, owner: External, name: str) -> Value:
    dotted = f"{owner.name}.{name}"[-v.MAX_PARTS :]
    if name in _TRANSPARENT:
        return owner
    if dotted in ("sys.stdin", "process.stdin", "Bun.stdin", "Deno.stdin"):
        return m.streams.stdin
    if dotted in ("sys.argv", "process.argv", "Bun.argv"):
        return m.get(m.process.scope, "argv") or Value()
    constants = {
        "sys.executable": "python3",
        "process.execPath": "node",
        "os.name": "nt" if m.setting.platform == "win32" else "posix",
        **dict.fromkeys(("os.sep", "path.sep"), os.sep),
        **dict.fromkeys(("sys.platform", "process.platform"), m.setting.platform),
    }
    if dotted in constants:
        return Known(constants[dotted])
    if dotted == "process.exitCode":
        return m.get(m.process.scope, name) or v.NULL
    return External(dotted, owner.origins)


def call(m: Interpreter, function: Value, arguments: Sequence[Value], keywords: Keywords) -> Value:
    if isinstance(function, Resolver):
        function.results += arguments[:1]
        return v.NULL
    name = function.name if isinstance(function, External) else ""
    if rule := _WITH_KEYWORDS.get(name):
        return rule(m, name, arguments, keywords)
    if arguments and (plain := _WITH_ARGUMENTS.get(name)):
        return plain(m, *arguments)
    if bare := _BARE.get(name):
        return bare(m)
    if name.endswith(("Error", "Exception", "SystemExit")):
        message = arguments[0] if arguments else v.NULL
        error = objects.error(name.rpartition(".")[2], code=message, message=message)
        return Raised(error, v.concat((Known(f"{name}: "), operators.as_text(m, message))), m.at)
    return _unknown_call(m, function, name, [*arguments, *keywords.values()])


def _unknown_call(m: Interpreter, function: Value, name: str, given: Sequence[Value]) -> Value:
    result = m.unknown(function, *given)
    if name and Source.UNREAD in function.origins:
        result = m.gap(f"it calls {name}, which was not read", *given)
    if name.startswith(_FILE_MODULES):
        result = v.unknown(result, source=Source.FILE)
        if given and any(word in name for word in _FILE_CHANGES):
            m.open(given[0], "write")
    if name.startswith(("util.parseArgs", "getattr", "globals", "importlib.", "runpy.", "eval")):
        result = m.gap(f"it uses {name}")
    if name.startswith("logging."):
        m.write(m.streams.stderr, v.unknown(result, source=Source.UNREAD))
    for callback in given:
        if isinstance(callback, Closure):
            result = m.unknown(result, _call_maybe(m, callback, result))
    return result


def _call_maybe(m: Interpreter, callback: Value, cause: Value) -> Value:
    return m.maybe(v.Test(cause.origins), lambda: m.call(callback, [Value(cause.origins) for _ in range(3)]))


def listen(m: Interpreter, emitter: Value, event: Value, callback: Value) -> Value:
    name = v.text_of(event)
    if name in ("data", "line", "end", "close", "readable") and v.is_payload(emitter):
        m.call(callback, [emitter])
    else:
        _call_maybe(m, callback, v.unknown(emitter, source=Source.ERROR if name == "error" else Source.UNREAD))
    return emitter


def _promise(m: Interpreter, executor: Value, *_: Value) -> Value:
    resolve = Resolver()
    m.call(executor, [resolve, Resolver()])
    # A timer or an error may settle it early, with nothing. What counts is the value that was waited for.
    results = [result for result in resolve.results if m.snapshot(result, 2).origins] or resolve.results
    parsed = [result for result in results if v.is_payload(result)]
    return parsed[0] if parsed else v.choose(((v.Test(),), result) for result in results)


def leave(m: Interpreter, status: Value) -> Value:
    def finish(arm: Value) -> Value:
        if m.code.language == "python" and (isinstance(arm, v.Text) or isinstance(getattr(arm, "constant", 0), str)):
            m.write(m.streams.stderr, arm)
            arm = v.ONE
        if m.code.language == "python" and m.process.catches_exit:
            m.note_exit(arm)
            return m.jump("raise", objects.error("SystemExit", code=arm))
        return m.exit(arm)

    return m.over_arms(status, finish)


def _exit(m: Interpreter, name: str, arguments: Sequence[Value], keywords: Keywords) -> Value:
    return leave(m, arguments[0] if arguments else m.get(m.process.scope, "exitCode") or v.ZERO)


def _sink(m: Interpreter, stream: Value) -> Sink:
    name = _STREAMS.get(stream.name if isinstance(stream, External) else v.text_of(stream) or "")
    return {"stdout": m.streams.stdout, "stderr": m.streams.stderr, None: None}[name]


def _print(m: Interpreter, name: str, arguments: Sequence[Value], keywords: Keywords) -> Value:
    stream = keywords.get("file") or Known(2 if name in ("console.error", "console.warn") else 1)
    parts = [part for argument in arguments for part in (Known(" "), operators.as_text(m, argument))][1:]
    text = v.concat((*parts, keywords.get("end") or Known("\n")))
    return m.over_arms(stream, lambda arm: m.write(_sink(m, arm), text))


def _write(m: Interpreter, name: str, arguments: Sequence[Value], keywords: Keywords) -> Value:
    if arguments:
        m.write(_sink(m, External(name.removesuffix(".write"))), operators.as_text(m, arguments[0]))
    if arguments and isinstance(arguments[-1], Closure):
        m.call(arguments[-1], [])
    return Value()


def _write_file(m: Interpreter, target: Value, text: Value = v.EMPTY, *_: Value) -> Value:
    m.open(target, "write")
    m.write(_sink(m, target), operators.as_text(m, text))
    return v.NULL


def open_file(m: Interpreter, path: Value, mode: Value = v.EMPTY, *_: Value) -> Value:
    letters = (v.text_of(mode) or "")[:2]
    modes: dict[str, Literal["write", "append"]] = {"w": "write", "x": "write", "a": "append"}
    content = m.open(path, modes.get(letters[:1], "read"))
    return External(f"sys.{_STREAMS[name]}") if (name := v.text_of(path)) in _STREAMS and name else content


def _dump(m: Interpreter, value: Value, stream: Value = v.NULL, *_: Value) -> Value:
    m.write(_sink(m, stream), to_json(m, value))
    return v.NULL


def _run(m: Interpreter, name: str, arguments: Sequence[Value], keywords: Keywords) -> Value:
    """Starts a program, with whatever streams this function gives it."""
    if not arguments:
        return m.gap(f"it calls {name} in an unusual way")
    options, words = dict(keywords), operators.flattened([m.content(arguments[0])])
    for extra in map(m.content, arguments[1:]):
        if isinstance(extra, v.Record):
            options.update(extra.fields)
        elif not isinstance(extra, Closure):
            words += operators.flattened([extra])
    if name.endswith(("exec", "execSync", "system", "popen")) or v.truth(options.get("shell", v.FALSE)) is v.TRUE:
        words = [Known("sh"), Known("-c"), v.concat(part for word in words for part in (word, Known(" ")))]
    if name.startswith("os.exec"):
        return m.exit(programs.start(m, words[1:]))
    if words and programs.is_missing(m, words[0]) and not name.endswith("spawnSync"):
        programs.note_start(m, words[0])
        return m.jump("raise", objects.error("FileNotFoundError", code=Known("ENOENT")))
    return _result(m, name, words, options)


def _result(m: Interpreter, name: str, words: list[Value], options: dict[str, Value]) -> Value:
    stdio = m.snapshot(options.get("stdio", v.NULL))
    inherited = [v.text_of(item) == "inherit" for item in (stdio.items if isinstance(stdio, v.Items) else [stdio] * 3)]
    inherits_in, inherits_out, inherits_errors = (*inherited, False, False, False)[:3]
    if m.code.language == "python":
        inherits_in = "stdin" not in options
        inherits_out = not options.keys() & {"stdout", "capture_output"} and not name.endswith(("output", "popen"))
        inherits_errors = not options.keys() & {"stderr", "capture_output"}
    stdout, stderr = m.allocate(v.EMPTY), m.allocate(v.EMPTY)
    streams = Streams(
        options.get("input") or (m.streams.stdin if inherits_in else Value()),
        m.streams.stdout if inherits_out else stdout,
        m.streams.stderr if inherits_errors else stderr,
    )
    environment = m.new_scope(m.environment)
    for variable, value in getattr(m.content(options.get("env", v.NULL)), "fields", {}).items():
        m.put(environment, variable, value)
    with m.using(streams=streams, environment=environment):
        status = programs.start(m, words)
    if name.endswith(("check_output", "execSync", "execFileSync")):
        return m.content(stdout)
    if name.endswith((".call", "system")):
        return status
    if not name.endswith((".run", "spawnSync")):
        return v.unknown(status, m.content(stdout), source=Source.PROGRAM)
    fields = {"returncode": status, "status": status, "stdout": m.content(stdout), "stderr": m.content(stderr)}
    return m.allocate(
        v.Record({**fields, "error": Known(status is programs.NOT_FOUND), "signal": v.NULL}, is_open=True)
    )


def _on_path(change: Callable[[str], str]) -> Callable[..., Value]:
    def apply(m: Interpreter, path: Value, *_: Value) -> Value:
        return v.each(path, lambda arm: Known(change(text)) if (text := v.text_of(arm)) else m.unknown(arm))

    return apply


def expand_user(m: Interpreter, path: Value, *_: Value) -> Value:
    text = v.text_of(path) or ""
    return v.concat((m.variable("HOME"), Known(text[1:]))) if text.startswith("~/") else path


def _extend_path(m: Interpreter, *arguments: Value) -> Value:
    m.process.import_folders += [text for _, arm in v.arms_of(arguments[-1]) if (text := v.text_of(arm))]
    return v.NULL


def _getenv(m: Interpreter, *arguments: Value) -> Value:
    return objects.call_method(m, External("os.environ"), Known("get"), arguments, {})


def _quantify(combine: Callable[..., Value]) -> Callable[..., Value]:
    def apply(m: Interpreter, items: Value, *_: Value) -> Value:
        content = m.content(items)
        return combine(map(m.truth, content.items)) if isinstance(content, v.Items) else m.unknown(content)

    return apply


def _dict(m: Interpreter, name: str, arguments: Sequence[Value], keywords: Keywords) -> Value:
    if len(arguments) == 1 and isinstance(arguments[0], v.Input) and not keywords:
        return arguments[0]
    entries = [(Known(key), value) for key, value in keywords.items()]
    return m.allocate(objects.record(m, [*((None, argument) for argument in arguments), *entries]))


def _assign(m: Interpreter, target: Value, *sources: Value) -> Value:
    for source in sources:
        objects.call_method(m, target, Known("update"), [source], {})
    return target


def _timer(m: Interpreter, callback: Value, *_: Value) -> Value:
    _call_maybe(m, callback, v.unknown(source=Source.ERROR))
    return Value()


def _buffer(m: Interpreter, chunks: Value, *_: Value) -> Value:
    return m.payload() if v.is_payload(m.content(chunks)) else m.unknown(chunks)


def _exec(m: Interpreter, code: Value, *_: Value) -> Value:
    if isinstance(code, Compiled):
        return loader.run_as_main(m, code.path)
    return m.gap("it executes text that is computed", hides_code=True)


def _run_main(m: Interpreter) -> Value:
    return loader.run_as_main(m, objects.member(m, attribute(m, External("process"), "argv"), v.ONE))


def _named(names: str, rule: Callable[..., Value]) -> dict[str, Callable[..., Value]]:
    return dict.fromkeys(names.split(), rule)


_WITH_KEYWORDS = {
    "dict": _dict,
    **_named("sys.exit exit quit os._exit process.exit Deno.exit", _exit),
    **_named("print console.log console.info console.error console.warn", _print),
    **_named("sys.stdout.write sys.stderr.write process.stdout.write process.stderr.write", _write),
    **_named("subprocess.run subprocess.call subprocess.check_call subprocess.check_output subprocess.Popen", _run),
    **_named("os.system os.popen os.execv os.execvp child_process.exec child_process.execSync", _run),
    **_named("child_process.spawn child_process.spawnSync child_process.execFile child_process.execFileSync", _run),
}
_WITH_ARGUMENTS: dict[str, Callable[..., Value]] = {
    "json.dump": _dump,
    "compile": lambda m, source, path=v.NULL, *_: Compiled(path) if Source.FILE in source.origins else Value(),
    "exec": _exec,
    "runpy.run_path": lambda m, path, *_: loader.run_as_main(m, path),
    "Promise": _promise,
    **_named("isinstance Array.isArray", operators.is_instance),
    "Object.assign": _assign,
    "any": _quantify(v.any_of),
    "all": _quantify(v.all_of),
    "len": lambda m, value, *_: operators.length(m, value),
    "os.path.expanduser": expand_user,
    "require": lambda m, module, *_: v.each(module, lambda arm: loader.import_module(m, arm)),
    "module.createRequire": lambda m, *_: External("require"),
    "shutil.which": lambda m, name, *_: programs.probe(m, name),
    "fs.appendFileSync": lambda m, path, *_: m.open(path, "append"),
    "Buffer.concat": _buffer,
    "readline.createInterface": lambda m, options, *_: objects.member(m, options, Known("input")),
    "Object.entries": lambda m, owner, *_: objects.entries(m, owner, "items"),
    "Object.keys": lambda m, owner, *_: objects.entries(m, owner, "keys"),
    **_named("fs.existsSync os.path.exists os.path.isfile", loader.exists),
    **_named("setTimeout", _timer),
    **_named("process.on process.once", lambda m, *arguments: _timer(m, arguments[-1])),
    **_named("json.load json.loads JSON.parse", parse_json),
    **_named("json.dumps JSON.stringify", to_json),
    **_named("os.getenv", _getenv),
    **_named("bool Boolean", lambda m, value, *_: m.truth(value)),
    **_named("open io.open os.fdopen fs.openSync", open_file),
    **_named("fs.readFileSync fs.readFile fs.createReadStream Bun.file", lambda m, path, *_: m.open(path, "read")),
    **_named("fs.writeFileSync fs.writeSync os.write Bun.write fs.createWriteStream", _write_file),
    **_named("re.compile RegExp", lambda m, regex, *_: operators.Pattern(regex)),
    **_named("re.search re.match re.fullmatch", lambda m, *given: objects.search(m, *given, v.NULL)),
    **_named("os.path.join path.join path.resolve pathlib.Path", operators.join_paths),
    **_named("os.path.dirname path.dirname", _on_path(os.path.dirname)),
    **_named("os.path.basename", _on_path(os.path.basename)),
    **_named("os.path.abspath os.path.realpath url.fileURLToPath url.pathToFileURL", _on_path(os.path.normpath)),
    **_named("sys.path.insert sys.path.append", _extend_path),
    **_named("str String", lambda m, value, *_: operators.as_text(m, value)),
    **_named(
        "set frozenset list tuple Set Object.freeze Promise.resolve asyncio.run Buffer.from io.TextIOWrapper Response",
        lambda m, value, *_: value,
    ),
    "typing.cast": lambda m, *arguments: arguments[-1],
}
_BARE: dict[str, Callable[..., Value]] = {
    **_named("input fileinput.input", lambda m: m.streams.stdin),
    **_named("pathlib.Path.home os.homedir", lambda m: m.variable("HOME")),
    "argparse.ArgumentParser": lambda m: Parser(),
    "module.runMain": _run_main,
    "os.platform": lambda m: Known(m.setting.platform),
    "platform.system": lambda m: Known(programs.system_name(m)),
    **_named("os.getcwd process.cwd pathlib.Path.cwd", lambda m: Known(loader.located(m, "."))),
    **_named("os.environ.copy", lambda m: External("os.environ")),
}
