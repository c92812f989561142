"""Proves a registered command by starting it as its host would. The runtime answers and records nothing."""

import json
import os
from typing import NamedTuple

from tt_hooks.environment import Environment
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.model import LoadedHooks, RegisteredHook
from tt_hooks.installer import runtime_copy
from tt_hooks.installer.ownership import is_own
from tt_hooks.installer.receipt import Receipt
from tt_hooks.platform.processes import run_bounded

_SECONDS = 20


class Answer(NamedTuple):
    python: str | None
    """The version that answered, or None."""
    problem: str = ""
    seconds: float = 0


def is_genuine(hook: RegisteredHook, host: Host, environment: Environment, receipt: Receipt) -> bool:
    """Whether its command is, byte for byte, one that tt writes on this machine."""
    interpreters = {
        runtime_copy.base_interpreter(environment),
        *runtime_copy.installed_interpreters(environment, receipt),
    }
    written = (runtime_copy.own_hook_for(environment, python).hooks(host)[0] for python in interpreters)
    return is_own(hook) and any(host.hook_format.starts_alike(hook, ours) for ours in written)


def probe(hook: RegisteredHook, host: Host, environment: Environment) -> Answer:
    # Without the loaded settings, since a repository's settings can put anything into a hook's environment.
    launch = host.launch(hook, LoadedHooks())
    nonce = os.urandom(8).hex()
    payload = json.dumps({"hook_event_name": "TtProbe", "nonce": nonce}).encode()
    try:
        finished = run_bounded(
            environment.platform,
            launch.invocation,
            variables=launch.variables,
            cwd=launch.cwd,
            stdin=payload,
            timeout=_SECONDS,
        )
    except OSError as error:
        return Answer(None, f"{error.filename or launch.command} cannot be started ({error.strerror})")
    if finished.status is None:
        return Answer(None, f"it gave no answer in {_SECONDS} s")
    if nonce.encode() not in finished.stdout:
        return Answer(None, _why_silent(environment))
    try:
        return Answer(json.loads(finished.stdout)["python"], seconds=finished.seconds)
    except ValueError:
        return Answer(
            None, f"a start-up file of {launch.shell.program} prints text, which the host takes as hook output"
        )


def _why_silent(environment: Environment) -> str:
    own_hook = runtime_copy.own_hook_for(environment, runtime_copy.base_interpreter(environment))
    gone = next((path for path in (own_hook.stub, own_hook.fixed_interpreter) if not os.path.exists(path)), None)
    return f"{os.path.realpath(gone)} is missing" if gone else f"the runtime in {own_hook.stub.parent} is damaged"
