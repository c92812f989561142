"""Proves an install from end to end: a real host plays a turn, and each of its events must arrive."""

from collections.abc import Collection

from tt_hooks.config import load_config
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.findings import Fix, Status
from tt_hooks.hosts import all_hosts, present_hosts
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.smoke import UnsafeTurnError
from tt_hooks.smoke.turn import run_turn
from tt_hooks.smoke.verdicts import STEPS, StepResult, judge


def choose_hosts(environment: Environment, names: Collection[str]) -> list[Host]:
    known = all_hosts(environment)
    if sandboxing := next((host for host in known if host.in_sandbox()), None):
        raise TtError(f"No host can be started inside {sandboxing.title}'s sandbox.", hint="Run this in a terminal.")
    named = [host for host in known if host.name in names]
    missing = [host for host in named or known if not host.binary]
    if missing and (named or missing == known):
        programs = " or ".join(f"`{host.program}`" for host in missing)
        raise TtError(f"Found no {programs} on PATH.", hint="The turn is played by the host's own command.")
    return named or present_hosts(environment)


def smoke(environment: Environment, host: Host) -> list[StepResult]:
    capture_off = load_config(environment.config_file).capture_off
    if host.binary is None:
        return _not_started(Status.SKIP, TtError(f"`{host.program}` is not on PATH"))
    if fault := host.installation.fault(host.name, always_start=True):
        return [StepResult(step, fault.status, f"Not played: {fault.message}", fault.fix, fault.file) for step in STEPS]
    try:
        smoke_driver = host.smoke_driver()
        if smoke_driver is None:
            return _not_started(Status.SKIP, TtError(f"tt has no scripted model for {host.title}"))
        turn = run_turn(environment, host, smoke_driver, host.binary)
    except UnsafeTurnError as error:
        return _not_started(Status.SKIP, error)
    except TtError as error:
        return _not_started(Status.FAIL, error)
    except OSError as error:
        return _not_started(Status.FAIL, TtError(str(error)))
    return [judge(step, host, turn, capture_off) for step in STEPS]


def _not_started(status: Status, error: TtError) -> list[StepResult]:
    message, fix = f"Not played: {error.reason}.", Fix(error.hint) if error.hint else None
    return [StepResult(step, status, message, fix, error.file, error.line) for step in STEPS]
