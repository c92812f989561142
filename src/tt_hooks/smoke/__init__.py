"""Proves an install from end to end: a real host plays a turn, and each of its events must arrive."""

from dataclasses import replace

from tt_hooks.config import load_config
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.findings import Finding, Fix, Status
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.smoke import UnsafeTurnError
from tt_hooks.smoke.turn import run_turn
from tt_hooks.smoke.verdicts import STEPS, judge


def smoke(environment: Environment, host: Host) -> list[Finding]:
    """One finding for each step, with the step's name as its id."""
    capture_off = load_config(environment.config_file).capture_off
    if host.binary is None:
        return _not_started(host, Status.SKIP, TtError(f"`{host.program}` is not on PATH"))
    if fault := host.installation.fault(host.name, always_start=True):
        return [replace(fault, id=step, message=f"Not played: {fault.message}") for step in STEPS]
    try:
        turn = run_turn(environment, host, host.binary)
    except UnsafeTurnError as error:
        return _not_started(host, Status.SKIP, error)
    except TtError as error:
        return _not_started(host, Status.FAIL, error)
    except OSError as error:
        return _not_started(host, Status.FAIL, TtError(str(error)))
    return judge(host, turn, capture_off)


def _not_started(host: Host, status: Status, error: TtError) -> list[Finding]:
    message, fix = f"Not played: {error.reason}.", Fix(error.hint) if error.hint else None
    return [Finding(step, status, message, fix, host.name, error.file, error.line) for step in STEPS]
