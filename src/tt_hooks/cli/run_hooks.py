"""The conversation of `tt doctor --run`."""

from tt_hooks.changes.transaction import interruptible
from tt_hooks.cli.console import Console, count
from tt_hooks.doctor.run_hooks.runner import SAMPLE_FILE_PREFIX
from tt_hooks.doctor.run_hooks.selection import RunnableHook, select
from tt_hooks.doctor.run_hooks.verdicts import totals, try_hook
from tt_hooks.doctor.runner import Report
from tt_hooks.errors import TtError
from tt_hooks.findings import Finding


def try_hooks(console: Console, report: Report, *, dry_run: bool, yes: bool) -> list[Finding]:
    if any(host.in_sandbox() for subject in report.subjects for host in subject.hosts):
        raise TtError(
            "Hooks run outside this sandbox, and would fail inside it.", hint="Run this in your own terminal."
        )
    selected = [entry for subject in report.subjects for entry in select(subject)]
    candidates = [entry for entry in selected if isinstance(entry, RunnableHook)]
    findings = [entry for entry in selected if isinstance(entry, Finding)]
    if not candidates:
        console.say("There is no hook to start.")
        return findings
    console.say(f"This starts {count(len(candidates), 'hook')}, a few times each, on made-up events:")
    for candidate in candidates:
        console.say(f"  {candidate.subject.host.title} {candidate.hook.event}: ", (candidate.hook.text, "bold"))
    console.say(f"They will do whatever they do. A file named {SAMPLE_FILE_PREFIX}*.md may appear here for a moment.")
    if dry_run:
        return findings
    console.require_consent("Start them?", yes)
    outcomes = []
    for number, candidate in enumerate(candidates, 1):
        console.aside((f"[{number}/{len(candidates)}] {candidate.subject.host.title} {candidate.hook.event}", "dim"))
        with interruptible():
            outcomes.append(try_hook(candidate))
    console.say()
    findings += (found for outcome in outcomes for found in outcome.findings)
    return findings + [total for subject in report.subjects for total in totals(subject, outcomes)]
