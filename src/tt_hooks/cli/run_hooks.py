"""The conversation of `tt doctor --run`."""

from collections.abc import Collection

from tt_hooks.changes.transaction import interruptible
from tt_hooks.cli.console import Console
from tt_hooks.doctor.run_hooks.runner import SAMPLE_FILE_PREFIX
from tt_hooks.doctor.run_hooks.selection import select
from tt_hooks.doctor.run_hooks.verdicts import totals, try_hook
from tt_hooks.doctor.runner import Report
from tt_hooks.findings import Finding
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.wording import count


def try_hooks(
    console: Console, report: Report, *, dry_run: bool, yes: bool, only: Collection[RegisteredHook] | None = None
) -> list[Finding]:
    runnables, findings = select(report.contexts, only)
    if not runnables:
        console.say("There is no hook to start.")
        return findings
    console.say(f"This starts {count(len(runnables), 'hook')}, a few times each, on made-up events:")
    for runnable in runnables:
        console.say(f"  {runnable.context.host.title} {runnable.hook.event}: ", (runnable.hook.text, "bold"))
    console.say(f"They will do whatever they do. A file named {SAMPLE_FILE_PREFIX}*.md may appear here for a moment.")
    if dry_run:
        return findings
    console.require_consent("Start them?", yes)
    results = []
    for number, runnable in enumerate(runnables, 1):
        console.aside((f"[{number}/{len(runnables)}] {runnable.context.host.title} {runnable.hook.event}", "dim"))
        with interruptible():
            results.append(try_hook(runnable))
    console.say()
    findings += (found for result in results for found in result.findings)
    return findings + [total for context in report.contexts for total in totals(context, results)]
