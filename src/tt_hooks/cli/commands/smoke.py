"""tt smoke"""

from typing import TYPE_CHECKING, Any

from tt_hooks.cli.console import Console
from tt_hooks.cli.options import host_option, json_option, tt_command, yes_option
from tt_hooks.environment import Environment
from tt_hooks.errors import place
from tt_hooks.findings import Status
from tt_hooks.hosts.base import Host
from tt_hooks.redaction import Verbatim
from tt_hooks.wording import count

if TYPE_CHECKING:
    from tt_hooks.smoke.verdicts import StepResult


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
    from tt_hooks.smoke import choose_hosts, smoke

    hosts = choose_hosts(environment, host_names)
    titles = " and ".join(host.title for host in hosts if host.binary)
    notice = f"This starts {titles} in a scratch project, against a scripted model. Your other hooks will run too."
    (console.aside if console.as_json else console.say)(notice)
    console.require_consent("Go ahead?", yes)
    results: list[StepResult] = []
    rows: list[dict[str, Any]] = []
    for host in hosts:
        console.say()
        console.say((f"{host.title} {host.version or ''}".rstrip(), "bold"))
        steps = smoke(environment, host)
        _show(console, steps)
        results += steps
        rows += (_as_json(host, step) for step in steps)
    ok = not any(step.status.is_failure for step in results)
    console.say()
    console.say(_summary(results))
    console.json(ok=ok, steps=rows)
    return ok


def _show(console: Console, steps: list["StepResult"]) -> None:
    width = max(len(step.name) for step in steps)
    shown = set()
    for step in steps:
        console.say("  ", console.mark(step.status), f" {step.name:<{width}}  ", step.message)
        details = [place(step.file, step.line)] if step.file else []
        details += [Verbatim(f"ran here: {hook}") for hook in step.suspects]
        if step.fix:
            details.append(step.fix.text + (f" Run `{step.fix.command}`." if step.fix.command else ""))
        for detail in details:
            if detail not in shown:
                console.say(" " * (width + 6), (detail, "dim"))
        shown.update(details)


def _summary(results: list["StepResult"]) -> str:
    statuses = [step.status for step in results]
    failed, skipped = statuses.count(Status.FAIL), statuses.count(Status.SKIP)
    passed = len(results) - failed - skipped
    rest = [f"{number} {word}" for number, word in ((failed, "failed"), (skipped, "not checked")) if number]
    return ", ".join([f"{count(passed, 'step')} passed", *rest]) + "."


def _as_json(host: Host, step: "StepResult") -> dict[str, Any]:
    return {
        "host": host.name,
        "step": step.name,
        "status": step.status.value,
        "message": step.message,
        "file": step.file,
        "line": step.line,
        "hooks": step.suspects,
        "fix": step.fix and {"text": step.fix.text, "command": step.fix.command},
    }
