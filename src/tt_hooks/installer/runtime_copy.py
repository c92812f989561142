"""The copy of the runtime that hooks run, which outlives the environment that installed it.

Each version has a folder named after its contents, and a stub at a fixed path names the current one. Replacing the
stub therefore swaps the whole runtime at once, even while hooks hold the old files open.
"""

import hashlib
import marshal
import os
import sys
from functools import cache
from importlib import resources, util
from pathlib import Path

from tt_hooks.installer.plan import Link, Owner, Plan, content_of
from tt_hooks.installer.receipt import Receipt
from tt_hooks.manifests.recorder import STUB_NAME, Recorder
from tt_hooks.platform import Environment
from tt_hooks.platform.windows import cmd_path

FOLDER = "runtime"
_PACKAGE = "tt_runtime"
_CHECKED_BY_HASH = (0b11).to_bytes(4, "little")


def base_interpreter(environment: Environment) -> Path:
    """The Python behind any virtual environment, which may be a cache that is gone tomorrow."""
    return environment.platform.stable_python(Path(getattr(sys, "_base_executable", sys.executable)).resolve())


def recorder_for(environment: Environment, interpreter: Path) -> Recorder:
    # Windows lets few users create symlinks, so there the command names the interpreter itself.
    fixed = _interpreter_link(environment) if environment.platform.is_posix else interpreter
    return Recorder(interpreter, fixed, stub_path(environment), cmd_path(environment.variables))


def choose_interpreter(environment: Environment, receipt: Receipt) -> Path:
    """Where the command names the interpreter, the one in use is kept while it exists, and its trust with it."""
    if not environment.platform.is_posix and os.path.isfile(receipt.interpreter):
        return Path(receipt.interpreter)
    return base_interpreter(environment)


def installed_interpreters(environment: Environment, receipt: Receipt) -> list[Path]:
    """What tt's own files say that hooks run on, the surest first."""
    link = _interpreter_link(environment)
    named = (os.readlink(link) if os.path.islink(link) else "", receipt.interpreter)
    return [Path(name) for name in named if name]


def stub_path(environment: Environment) -> Path:
    return environment.data_folder / FOLDER / STUB_NAME


def is_current(environment: Environment) -> bool:
    return content_of(stub_path(environment), Owner.PRIVATE) == _stub(environment)


def plan_copy(plan: Plan, environment: Environment, interpreter: Path) -> None:
    package = _version_folder(environment) / _PACKAGE
    for name, source in _sources().items():
        module = package / name
        plan.put(module, source, Owner.PRIVATE)
        cached = module.parent / "__pycache__" / f"{module.stem}.{sys.implementation.cache_tag}.pyc"
        plan.put(cached, _bytecode(module, source, cached), Owner.PRIVATE)
    if environment.platform.is_posix:
        plan.put(_interpreter_link(environment), Link(interpreter), Owner.PRIVATE)
    if not is_current(environment):
        # Hooks that are running may still import from the version that the old stub names.
        in_use = repr(content_of(stub_path(environment), Owner.PRIVATE))
        plan.put(stub_path(environment), _stub(environment), Owner.PRIVATE)
        for folder in stub_path(environment).parent.glob("v-*"):
            if folder != package.parent and folder.name not in in_use:
                _plan_removal_of(plan, folder)


def plan_removal(plan: Plan, environment: Environment) -> None:
    plan.put(_interpreter_link(environment), None, Owner.PRIVATE)
    _plan_removal_of(plan, environment.data_folder / FOLDER)


def _plan_removal_of(plan: Plan, top: Path) -> None:
    if top.is_symlink():
        plan.put(top, None, Owner.PRIVATE)
        return
    for folder, _, files in os.walk(top):
        plan.spare_folders.add(Path(folder))
        for name in files:
            plan.put(Path(folder, name), None, Owner.PRIVATE)


def _interpreter_link(environment: Environment) -> Path:
    return environment.data_folder / "python3"


@cache
def _sources() -> dict[str, bytes]:
    root = Path(str(resources.files("tt_hooks.runtime")))
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in sorted(root.rglob("*.py"))}


def _version_folder(environment: Environment) -> Path:
    digest = hashlib.sha256(repr(_sources()).encode()).hexdigest()
    return environment.data_folder / FOLDER / f"v-{digest[:12]}"


def _stub(environment: Environment) -> bytes:
    """Compiled anew at every event, so as short as it can be."""
    return (
        f"import sys\nsys.path.insert(0, {str(_version_folder(environment))!a})\n"
        f"from {_PACKAGE}.hook import main\n"
        f"main(sys.argv[1], {str(environment.data_folder)!a}, {str(environment.config_file)!a})\n"
    ).encode()


def _bytecode(module: Path, source: bytes, cached: Path) -> bytes:
    """Marshalling the same code twice can give different bytes, so a sound file is kept as it is."""
    code = compile(source, str(module), "exec", dont_inherit=True, optimize=0)
    header = util.MAGIC_NUMBER + _CHECKED_BY_HASH + util.source_hash(source)
    existing = content_of(cached, Owner.PRIVATE)
    try:
        if isinstance(existing, bytes) and existing.startswith(header) and marshal.loads(existing[16:]) == code:
            return existing
    except (EOFError, ValueError, TypeError, SystemError):
        pass
    return header + marshal.dumps(code)
