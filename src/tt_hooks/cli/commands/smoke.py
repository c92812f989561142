"""tt smoke"""

from typing import Any

from tt_hooks.cli.console import Console, count
from tt_hooks.cli.options import host_option, json_option, tt_command, yes_option
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError, place
from tt_hooks.findings import Finding, Status
from tt_hooks.hosts import all_hosts, present_hosts
from tt_hooks.hosts.base import Host
from tt_hooks.redaction import Verbatim


@tt_command("smoke")
@host_option
@yes_option
@json_option
def command(environment: Environment, console: Console, host_names: set[str], yes: bool) -> bool:
    """Prove the install with one real turn on each host.

    The model is a script on this machine, so it takes no account and no tokens. Your other hooks run too.

    \b
    Example:
      tt smoke
      tt smoke --host codex --yes
    """
    from tt_hooks.smoke import smoke

    hosts = _chosen_hosts(environment, host_names)
    titles = " and ".join(host.title for host in hosts if host.binary)
    notice = f"This starts {titles} in a scratch project, against a scripted model. Your other hooks will run too."
    (console.aside if console.as_json else console.say)(notice)
    console.require_consent("Go ahead?", yes)
    findings = []
    for host in hosts:
        console.say()
        console.say((f"{host.title} {host.version or ''}".rstrip(), "bold"))
        steps = smoke(environment, host)
        _show(console, steps)
        findings += steps
    is_well = all(found.status is not Status.FAIL for found in findings)
    console.say()
    console.say(_verdict(findings))
    console.json(ok=is_well, steps=[_as_json(found) for found in findings])
    return is_well


def _chosen_hosts(environment: Environment, names: set[str]) -> list[Host]:
    known = all_hosts(environment)
    if confining := next((host for host in known if host.in_sandbox()), None):
        raise TtError(f"No host can be started inside {confining.title}'s sandbox.", hint="Run this in a terminal.")
    named = [host for host in known if host.name in names]
    missing = [host for host in named or known if not host.binary]
    if missing and (named or missing == known):
        programs = " or ".join(f"`{host.program}`" for host in missing)
        raise TtError(f"Found no {programs} on PATH.", hint="The turn is played by the host's own command.")
    return named or present_hosts(environment)


def _show(console: Console, steps: list[Finding]) -> None:
    width = max(len(step.id) for step in steps)
    shown = set()
    for step in steps:
        console.say("  ", console.mark(step.status), f" {step.id:<{width}}  ", step.message)
        details = [place(step.file, step.line)] if step.file else []
        details += [Verbatim(f"ran here: {hook}") for hook in step.evidence]
        if step.fix:
            details.append(step.fix.text + (f" Run `{step.fix.command}`." if step.fix.command else ""))
        for detail in details:
            if detail not in shown:
                console.say(" " * (width + 6), (detail, "dim"))
        shown.update(details)


def _verdict(findings: list[Finding]) -> str:
    statuses = [found.status for found in findings]
    failed, skipped = statuses.count(Status.FAIL), statuses.count(Status.SKIP)
    passed = len(findings) - failed - skipped
    rest = [f"{number} {word}" for number, word in ((failed, "failed"), (skipped, "not checked")) if number]
    return ", ".join([f"{count(passed, 'step')} passed", *rest]) + "."


def _as_json(step: Finding) -> dict[str, Any]:
    return {
        "host": step.host,
        "step": step.id,
        "status": step.status.value,
        "message": step.message,
        "file": step.file,
        "line": step.line,
        "hooks": step.evidence,
        "fix": step.fix and {"text": step.fix.text, "command": step.fix.command},
    }
