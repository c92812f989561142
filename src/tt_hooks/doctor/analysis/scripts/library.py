"""The standard libraries of Python and Node, as far as they touch the payload, the streams, files and programs."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from . import loader, objects, operators, programs
from . import values as v
from .argument_parser import Parser
from .execution import Closure, External, Raised, Reference, Sink, Streams
from .json_values import parse_json, to_json
from .values import Known, Source, Value

if TYPE_CHECKING:
    from .interpreter import Interpreter

Keywords = Mapping[str, Value]
_STREAMS = {
    **dict.fromkeys(("sys.stdout", "sys.__stdout__", "process.stdout", "Bun.stdout", "1", "/dev/stdout"), "stdout"),
    **dict.fromkeys(("sys.stderr", "sys.__stderr__", "process.stderr", "Bun.stderr", "2", "/dev/stderr"), "stderr"),
}
_FILE_MODULES = ("fs.", "os.path.", "os.stat", "os.listdir", "glob.", "shutil.", "sqlite3.", "tempfile.")
_FILE_CHANGES = ("unlink", "remove", "rename", "replace", "rmSync", "writeFile", "copy", "move", "connect", "utime")


class Resolver(Value):
    """The function that settles a promise."""

    def __init__(self) -> None:
        self.results: list[Value] = []


class Compiled(Value):
    def __init__(self, path: Value) -> None:
        self.path = path


def call(ex: Interpreter, function: Value, arguments: Sequence[Value], keywords: Keywords) -> Value:
    if isinstance(function, Resolver):
        function.results += arguments[:1]
        return v.NULL
    name = function.name if isinstance(function, External) else ""
    if arguments and _creates_anew(ex, name, arguments):
        is_there = v.Test(ex.open(arguments[0], "write").origins)
        ex.maybe(is_there, lambda: ex.jump("raise", objects.error("FileExistsError", code=Known("EEXIST"))))
    if rule := _WITH_KEYWORDS.get(name):
        return rule(ex, name, arguments, keywords)
    if arguments and (plain := _WITH_ARGUMENTS.get(name)):
        return plain(ex, *arguments)
    if bare := _BARE.get(name):
        return bare(ex)
    if name.endswith(("Error", "Exception", "SystemExit")):
        message = arguments[0] if arguments else v.NULL
        error = objects.error(name.rpartition(".")[2], code=message, message=message)
        return Raised(error, v.concat((Known(f"{name}: "), operators.as_text(ex, message))), ex.at)
    return _unknown_call(ex, function, name, [*arguments, *keywords.values()])


def _creates_anew(ex: Interpreter, name: str, arguments: Sequence[Value]) -> bool:
    """Whether the call fails if its file is there, as for a lock."""
    if name in ("os.mkdir", "fs.mkdirSync"):
        return len(arguments) == 1
    if name not in ("open", "fs.openSync", "fs.writeFileSync"):
        return name == "os.open"
    mode = ex.content(arguments[-1])
    return v.text_of(mode.fields.get("flag", mode) if isinstance(mode, v.Record) else mode) in ("x", "wx", "ax", "xb")


def _unknown_call(ex: Interpreter, function: Value, name: str, given: Sequence[Value]) -> Value:
    result = ex.unknown(function, *given)
    if name and Source.UNREAD in function.origins:
        result = ex.gap(f"it calls {name}, which was not read", *given)
    if name.startswith(_FILE_MODULES):
        result = v.unknown(result, source=Source.FILE)
        if given and any(word in name for word in _FILE_CHANGES):
            ex.open(given[0], "write")
    if name.startswith(("util.parseArgs", "getattr", "globals", "importlib.", "runpy.", "eval")):
        result = ex.gap(f"it uses {name}")
    if name.startswith("logging."):
        ex.write(ex.streams.stderr, v.unknown(result, source=Source.UNREAD))
    for callback in given:
        if isinstance(callback, Closure):
            result = ex.unknown(result, _call_maybe(ex, callback, result))
    return result


def _call_maybe(ex: Interpreter, callback: Value, cause: Value) -> Value:
    return ex.maybe(v.Test(cause.origins), lambda: ex.call(callback, [Value(cause.origins) for _ in range(3)]))


def listen(ex: Interpreter, emitter: Value, event: Value, callback: Value) -> Value:
    name = v.text_of(event)
    if name in ("data", "line", "end", "close", "readable") and v.is_payload(emitter):
        ex.call(callback, [emitter])
    else:
        _call_maybe(ex, callback, v.unknown(emitter, source=Source.ERROR if name == "error" else Source.UNREAD))
    return emitter


def _promise(ex: Interpreter, executor: Value, *_: Value) -> Value:
    resolve = Resolver()
    ex.call(executor, [resolve, Resolver()])
    # A timer or an error may settle it early, with nothing. What counts is the value that was waited for.
    results = [result for result in resolve.results if ex.snapshot(result, 2).origins] or resolve.results
    parsed = [result for result in results if v.is_payload(result)]
    return parsed[0] if parsed else v.choose(((v.Test(),), result) for result in results)


def leave(ex: Interpreter, status: Value) -> Value:
    def finish(arm: Value) -> Value:
        if ex.code.language == "python" and (isinstance(arm, v.Text) or isinstance(getattr(arm, "constant", 0), str)):
            ex.write(ex.streams.stderr, arm)
            arm = v.ONE
        if ex.code.language == "python" and ex.process.catches_exit:
            ex.note_exit(arm)
            return ex.jump("raise", objects.error("SystemExit", code=arm))
        return ex.exit(arm)

    return ex.over_arms(status, finish)


def _exit(ex: Interpreter, name: str, arguments: Sequence[Value], keywords: Keywords) -> Value:
    return leave(ex, arguments[0] if arguments else ex.get(ex.process.scope, "exitCode") or v.ZERO)


def _sink(ex: Interpreter, stream: Value) -> Sink:
    name = _STREAMS.get(stream.name if isinstance(stream, External) else v.text_of(stream) or "")
    return {"stdout": ex.streams.stdout, "stderr": ex.streams.stderr, None: None}[name]


def _print(ex: Interpreter, name: str, arguments: Sequence[Value], keywords: Keywords) -> Value:
    stream = keywords.get("file") or Known(2 if name in ("console.error", "console.warn") else 1)
    parts = [part for argument in arguments for part in (Known(" "), operators.as_text(ex, argument))][1:]
    if len(arguments) == 1 and isinstance(ex.content(arguments[0]), v.Record):
        parts = [v.Unserialised(ex.snapshot(arguments[0]))]
    text = v.concat((*parts, keywords.get("end") or Known("\n")))
    return ex.over_arms(stream, lambda arm: ex.write(_sink(ex, arm), text))


def _write(ex: Interpreter, name: str, arguments: Sequence[Value], keywords: Keywords) -> Value:
    if arguments:
        ex.write(_sink(ex, External(name.removesuffix(".write"))), operators.as_text(ex, arguments[0]))
    if arguments and isinstance(arguments[-1], Closure):
        ex.call(arguments[-1], [])
    return Value()


def _write_file(ex: Interpreter, target: Value, text: Value = v.EMPTY, *_: Value) -> Value:
    ex.open(target, "write")
    ex.save(target, text)
    ex.write(_sink(ex, target), operators.as_text(ex, text))
    return v.NULL


def open_file(ex: Interpreter, path: Value, mode: Value = v.EMPTY, *_: Value) -> Value:
    letters = (v.text_of(mode) or "")[:2]
    modes: dict[str, Literal["write", "append"]] = {"w": "write", "x": "write", "a": "append"}
    content = ex.open(path, modes.get(letters[:1], "read"))
    return External(f"sys.{_STREAMS[name]}") if (name := v.text_of(path)) in _STREAMS and name else content


def _dump(ex: Interpreter, value: Value, stream: Value = v.NULL, *_: Value) -> Value:
    ex.write(_sink(ex, stream), to_json(ex, value))
    return v.NULL


def _run(ex: Interpreter, name: str, arguments: Sequence[Value], keywords: Keywords) -> Value:
    """Starts a program, with whatever streams this function gives it."""
    if not arguments:
        return ex.gap(f"it calls {name} in an unusual way")
    options, words = dict(keywords), operators.flattened([ex.content(arguments[0])])
    for extra in map(ex.content, arguments[1:]):
        if isinstance(extra, v.Record):
            options.update(extra.fields)
        elif not isinstance(extra, Closure):
            words += operators.flattened([extra])
    if name.endswith(("exec", "execSync", "system", "popen")) or v.truth(options.get("shell", v.FALSE)) is v.TRUE:
        words = [Known("sh"), Known("-c"), v.concat(part for word in words for part in (word, Known(" ")))]
    if name.startswith("os.exec"):
        return ex.exit(programs.start(ex, words[1:]))
    if words and programs.is_missing(ex, words[0]) and not name.endswith("spawnSync"):
        programs.note_start(ex, words[0])
        return ex.jump("raise", objects.error("FileNotFoundError", code=Known("ENOENT")))
    return _result(ex, name, words, options)


def _result(ex: Interpreter, name: str, words: list[Value], options: dict[str, Value]) -> Value:
    stdio = ex.snapshot(options.get("stdio", v.NULL))
    inherited = [v.text_of(item) == "inherit" for item in (stdio.items if isinstance(stdio, v.Items) else [stdio] * 3)]
    inherits_in, inherits_out, inherits_errors = (*inherited, False, False, False)[:3]
    if ex.code.language == "python":
        inherits_in = "stdin" not in options
        inherits_out = not options.keys() & {"stdout", "capture_output"} and not name.endswith(("output", "popen"))
        inherits_errors = not options.keys() & {"stderr", "capture_output"}
    stdout, stderr = ex.allocate(v.EMPTY), ex.allocate(v.EMPTY)
    streams = Streams(
        ex.as_stdin(options["input"]) if "input" in options else ex.streams.stdin if inherits_in else Value(),
        ex.streams.stdout if inherits_out else stdout,
        ex.streams.stderr if inherits_errors else stderr,
    )
    environment = ex.new_scope(ex.environment)
    for variable, value in getattr(ex.content(options.get("env", v.NULL)), "fields", {}).items():
        ex.put(environment, variable, value)
    with ex.using(streams=streams, environment=environment):
        status = programs.start(ex, words)
    if name.endswith(("check_output", "execSync", "execFileSync")):
        return ex.content(stdout)
    if name.endswith((".call", "system")):
        return status
    if not name.endswith((".run", "spawnSync")):
        return v.unknown(status, ex.content(stdout), source=Source.PROGRAM)
    fields = {"returncode": status, "status": status, "stdout": ex.content(stdout), "stderr": ex.content(stderr)}
    return ex.allocate(
        v.Record({**fields, "error": Known(status is programs.NOT_FOUND), "signal": v.NULL}, is_open=True)
    )


def _on_path(change: Callable[[str], str]) -> Callable[..., Value]:
    def apply(ex: Interpreter, path: Value, *_: Value) -> Value:
        return v.each(path, lambda arm: Known(change(text)) if (text := v.text_of(arm)) else ex.unknown(arm))

    return apply


def expand_user(ex: Interpreter, path: Value, *_: Value) -> Value:
    text = v.text_of(path) or ""
    return v.concat((ex.variable("HOME"), Known(text[1:]))) if text.startswith("~/") else path


def _extend_path(ex: Interpreter, *arguments: Value) -> Value:
    ex.process.import_folders += [text for _, arm in v.arms_of(arguments[-1]) if (text := v.text_of(arm))]
    return v.NULL


def _getenv(ex: Interpreter, *arguments: Value) -> Value:
    return objects.get(ex, External("os.environ"), *arguments[:2])


def _quantify(combine: Callable[..., Value]) -> Callable[..., Value]:
    def apply(ex: Interpreter, items: Value, *_: Value) -> Value:
        content = ex.content(items)
        return combine(map(ex.truth, content.items)) if isinstance(content, v.Items) else ex.unknown(content)

    return apply


def _dict(ex: Interpreter, name: str, arguments: Sequence[Value], keywords: Keywords) -> Value:
    if len(arguments) == 1 and isinstance(arguments[0], v.Input) and not keywords:
        return arguments[0]
    entries = [(Known(key), value) for key, value in keywords.items()]
    return ex.allocate(objects.record(ex, [*((None, argument) for argument in arguments), *entries]))


def _assign(ex: Interpreter, target: Value, *sources: Value) -> Value:
    for _, arm in v.arms_of(target):
        if isinstance(arm, Reference):
            objects.update(ex, arm, [(None, source) for source in sources])
    return target


def _timer(ex: Interpreter, callback: Value, *_: Value) -> Value:
    _call_maybe(ex, callback, v.unknown(source=Source.ERROR))
    return Value()


def _buffer(ex: Interpreter, chunks: Value, *_: Value) -> Value:
    return ex.payload() if v.is_payload(ex.content(chunks)) else ex.unknown(chunks)


def _exec(ex: Interpreter, code: Value, *_: Value) -> Value:
    if isinstance(code, Compiled):
        return loader.run_as_main(ex, code.path)
    return ex.gap("it executes text that is computed", hides_code=True)


def _run_main(ex: Interpreter) -> Value:
    return loader.run_as_main(ex, objects.member(ex, ex.get(ex.process.scope, "argv") or Value(), v.ONE))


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
    "compile": lambda ex, source, path=v.NULL, *_: Compiled(path) if Source.FILE in source.origins else Value(),
    "exec": _exec,
    "runpy.run_path": lambda ex, path, *_: loader.run_as_main(ex, path),
    "Promise": _promise,
    **_named("isinstance Array.isArray", operators.is_instance),
    "Object.assign": _assign,
    "any": _quantify(v.any_of),
    "all": _quantify(v.all_of),
    "len": lambda ex, value, *_: operators.length(ex, value),
    "os.path.expanduser": expand_user,
    "require": lambda ex, module, *_: v.each(module, lambda arm: loader.import_module(ex, arm)),
    "module.createRequire": lambda ex, *_: External("require"),
    "shutil.which": lambda ex, name, *_: programs.probe(ex, name),
    "fs.appendFileSync": lambda ex, path, *_: ex.open(path, "append"),
    "Buffer.concat": _buffer,
    "readline.createInterface": lambda ex, options, *_: objects.member(ex, options, Known("input")),
    "Object.entries": lambda ex, owner, *_: objects.entries(ex, owner, "items"),
    "Object.keys": lambda ex, owner, *_: objects.entries(ex, owner, "keys"),
    **_named("fs.existsSync os.path.exists os.path.isfile", loader.exists),
    **_named("setTimeout", _timer),
    **_named("process.on process.once", lambda ex, *arguments: _timer(ex, arguments[-1])),
    "json.load": lambda ex, stream, *_: parse_json(ex, ex.drain(stream)),
    **_named("json.loads JSON.parse", parse_json),
    "fs.readFileSync": lambda ex, path, *_: ex.drain(ex.open(path, "read")),
    **_named("json.dumps JSON.stringify", to_json),
    **_named("os.getenv", _getenv),
    **_named("bool Boolean", lambda ex, value, *_: ex.truth(value)),
    **_named("open io.open os.fdopen fs.openSync", open_file),
    **_named("fs.readFile fs.createReadStream Bun.file", lambda ex, path, *_: ex.open(path, "read")),
    **_named("fs.writeFileSync fs.writeSync os.write Bun.write fs.createWriteStream", _write_file),
    **_named("re.compile RegExp", lambda ex, regex, *_: operators.Pattern(regex)),
    **_named("re.search re.match re.fullmatch", lambda ex, *given: objects.search(ex, *given, v.NULL)),
    **_named("os.path.join path.join path.resolve pathlib.Path", operators.join_paths),
    **_named("os.path.dirname path.dirname", _on_path(os.path.dirname)),
    **_named("os.path.basename", _on_path(os.path.basename)),
    **_named("os.path.abspath os.path.realpath url.fileURLToPath url.pathToFileURL", _on_path(os.path.normpath)),
    **_named("sys.path.insert sys.path.append", _extend_path),
    **_named("str String", lambda ex, value, *_: operators.as_text(ex, value)),
    **_named(
        "set frozenset list tuple Set Object.freeze Promise.resolve asyncio.run Buffer.from io.TextIOWrapper Response",
        lambda ex, value, *_: value,
    ),
    "typing.cast": lambda ex, *arguments: arguments[-1],
}
_BARE: dict[str, Callable[..., Value]] = {
    **_named("input fileinput.input", lambda ex: ex.streams.stdin),
    **_named("pathlib.Path.home os.homedir", lambda ex: ex.variable("HOME")),
    "argparse.ArgumentParser": lambda ex: Parser(),
    "module.runMain": _run_main,
    "os.platform": lambda ex: Known(ex.setting.platform),
    "platform.system": lambda ex: Known(programs.system_name(ex)),
    **_named("os.getcwd process.cwd pathlib.Path.cwd", lambda ex: Known(loader.located(ex, "."))),
    **_named("os.environ.copy", lambda ex: External("os.environ")),
}
