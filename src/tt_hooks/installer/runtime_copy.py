"""The copy of the runtime that hooks run, which outlives the environment that installed it.

Each version has a folder named after its contents, and a stub at a fixed path names the current one. Replacing the
stub therefore swaps the whole runtime at once, even while hooks hold the old files open.
"""

import __future__

import hashlib
import marshal
import os
import sys
from functools import cache
from importlib import util
from pathlib import Path

from tt_hooks import runtime
from tt_hooks.changes.plan import Link, Owner, Plan, content_of
from tt_hooks.environment import Environment
from tt_hooks.installer.receipt import Receipt
from tt_hooks.manifests.own_hook import STUB_NAME, OwnHook
from tt_hooks.platform.shells import cmd_path
from tt_hooks.runtime.system import is_link, names_in

FOLDER = "runtime"
_PACKAGE = "tt_runtime"
_LOADER = Path(__file__).with_name("bundle_loader.py")
_HASH_BASED = (1).to_bytes(4, "little")
_HEADER = 16
_LOADER_END = 8192


def base_interpreter(environment: Environment) -> Path:
    """The Python behind any virtual environment, which may be a cache that is gone tomorrow."""
    return environment.platform.stable_python(Path(getattr(sys, "_base_executable", sys.executable)))


def own_hook_for(environment: Environment, interpreter: Path) -> OwnHook:
    # Windows lets few users create symlinks, so there the command names the interpreter itself.
    fixed = _interpreter_link(environment) if environment.platform.has_symlinks else interpreter
    return OwnHook(interpreter, fixed, stub_path(environment), cmd_path(environment.variables))


def choose_interpreter(environment: Environment, receipt: Receipt) -> Path:
    """Where the command names the interpreter, the one in use is kept while it exists, and its trust with it."""
    in_use = Path(receipt.interpreter)
    is_usable = os.path.isfile(in_use) and own_hook_for(environment, in_use).unquotable_on_windows != in_use
    return in_use if is_usable and not environment.platform.has_symlinks else base_interpreter(environment)


def installed_interpreters(environment: Environment, receipt: Receipt) -> list[Path]:
    """What tt's own files say that hooks run on, the surest first."""
    link = _interpreter_link(environment)
    named = (os.readlink(link) if os.path.islink(link) else "", receipt.interpreter, *receipt.earlier_interpreters)
    return [Path(name) for name in named if name]


def stub_path(environment: Environment) -> Path:
    return environment.data_folder / FOLDER / STUB_NAME


def is_current(environment: Environment) -> bool:
    return content_of(stub_path(environment), Owner.PRIVATE) == _stub(environment)


def plan_copy(plan: Plan, environment: Environment, interpreter: Path) -> None:
    version = _version_folder(environment)
    for name, source in _sources().items():
        plan.put(version / _PACKAGE / name, source, Owner.PRIVATE)
    bundle = version / f"{sys.implementation.cache_tag}.pyc"
    plan.put(bundle, _bundle(bundle), Owner.PRIVATE)
    if environment.platform.has_symlinks:
        plan.put(_interpreter_link(environment), Link(interpreter), Owner.PRIVATE)
    if not is_current(environment):
        # Hooks that are running may still import from the version that the old stub names.
        in_use = repr(content_of(stub_path(environment), Owner.PRIVATE))
        plan.put(stub_path(environment), _stub(environment), Owner.PRIVATE)
        for folder in stub_path(environment).parent.glob("v-*"):
            if folder != version and folder.name not in in_use:
                plan.obsolete_folders.add(folder)


def plan_removal(plan: Plan, environment: Environment) -> None:
    plan.put(_interpreter_link(environment), None, Owner.PRIVATE)
    _plan_removal_of(plan, environment.data_folder / FOLDER)


def _plan_removal_of(plan: Plan, path: Path) -> None:
    if path.is_symlink() or not path.is_dir():
        plan.put(path, None, Owner.PRIVATE)
        return
    plan.spare_folders.add(path)
    # A junction goes like an empty folder, and what it leads to is not ours.
    for name in () if is_link(str(path)) else names_in(str(path)):
        _plan_removal_of(plan, path / name)


def _interpreter_link(environment: Environment) -> Path:
    return environment.data_folder / "python3"


@cache
def _sources() -> dict[str, bytes]:
    root = Path(runtime.__file__).parent
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in sorted(root.rglob("*.py"))}


def _version_folder(environment: Environment) -> Path:
    parts = [part for name, source in _sources().items() for part in (name.encode(), source)]
    digest = hashlib.sha256(b"\0".join([*parts, _LOADER.read_bytes()])).hexdigest()
    return environment.data_folder / FOLDER / f"v-{digest[:12]}"


def _stub(environment: Environment) -> bytes:
    """Compiled anew at every event, so as short as it can be. The source serves a Python that has been upgraded."""
    # The process ends before a garbage collection could pay off.
    return (
        f"import gc, marshal, sys\ngc.disable()\nv = {str(_version_folder(environment))!a}\n"
        "try: bundle = open(v + '/' + sys.implementation.cache_tag + '.pyc', 'rb', 0); "
        f"exec(marshal.loads(bundle.read({_LOADER_END})[{_HEADER}:]))\n"
        "except Exception: sys.path.insert(0, v)\n"
        f"from {_PACKAGE} import hook, system\n"
        f"hook.main(sys.argv[1], {str(environment.data_folder)!a}, {str(environment.config_file)!a})\n"
        "system.os._exit(0)\n"
    ).encode()


def _bundle(path: Path) -> bytes:
    """The loader and every module in one file. Compiling twice can give different bytes, so a sound file is kept."""
    existing = content_of(path, Owner.PRIVATE)
    if isinstance(existing, bytes) and existing == _with_header(existing[_HEADER:]):
        return existing
    modules, body = {}, b""
    for name, source in _sources().items():
        dotted = f"{_PACKAGE}.{name.removesuffix('.py').replace('/', '.')}"
        code = _compiled(source, path.parent / _PACKAGE / name)
        modules[dotted.removesuffix(".__init__")] = (dotted.endswith(".__init__"), _LOADER_END + len(body), len(code))
        body += code
    start = f"sys.meta_path.insert(0, Bundle(bundle, {_LOADER_END + len(body)}, {modules!r}))"
    loader = _compiled(_LOADER.read_bytes() + start.encode(), Path(_LOADER.name))
    return _with_header(loader + bytes(_LOADER_END - _HEADER - len(loader)) + body)


def _compiled(source: bytes, path: Path) -> bytes:
    """Without docstrings, and with annotations that are never evaluated."""
    flags = __future__.annotations.compiler_flag
    return marshal.dumps(compile(source, str(path), "exec", flags, dont_inherit=True, optimize=2))


def _with_header(code: bytes) -> bytes:
    """Where a .pyc has the hash of its source, this one has that of its own code."""
    return util.MAGIC_NUMBER + _HASH_BASED + util.source_hash(code) + code
