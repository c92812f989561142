"""tt test"""

import json
from typing import Any

import click

from tt_hooks.changes.transaction import interruptible
from tt_hooks.cli.console import Console
from tt_hooks.cli.options import host_option, json_option, tt_command, yes_option
from tt_hooks.doctor.run_hooks.cases import EXPECTATIONS, Case, action_of, name_of
from tt_hooks.doctor.run_hooks.results import Part, Result
from tt_hooks.doctor.run_hooks.suite import Suite, declared_cases
from tt_hooks.doctor.run_hooks.verdicts import duration
from tt_hooks.environment import Environment
from tt_hooks.errors import place
from tt_hooks.findings import Status
from tt_hooks.hosts.answers import Decision
from tt_hooks.hosts.io import Payload
from tt_hooks.redaction import mask_secrets
from tt_hooks.wording import count

_COLOURS = {Decision.BLOCK: "magenta", Decision.ASK: "yellow", Decision.ALLOW: "cyan"}
_LONGEST_QUOTE = 400


def _json_value(_context: click.Context, _option: click.Parameter, text: str | None) -> Any:
    try:
        return None if text is None else json.loads(text)
    except (ValueError, RecursionError) as error:
        raise click.BadParameter(f"This is not JSON: {error}") from None


@tt_command("test")
@click.option("--shell", metavar="COMMAND", help="The agent runs this command.")
@click.option("--edit", metavar="PATH", help="The agent changes or creates this file.")
@click.option("--content", metavar="TEXT", help="What --edit writes.")
@click.option("--read", metavar="PATH", help="The agent reads this file.")
@click.option("--mcp", metavar="SERVER/TOOL", help="The agent calls this MCP tool.")
@click.option("--input", metavar="JSON", callback=_json_value, help="The arguments of --mcp.")
@click.option("--prompt", metavar="TEXT", help="You send this prompt.")
@click.option("--event", metavar="NAME", help="This event happens, by itself or about one of the calls above.")
@click.option("--payload", metavar="FILE", help="The hooks get this JSON as it is.")
@click.option("--expect", type=click.Choice(EXPECTATIONS), help="Exit 1 unless this happens.")
@click.option("--says", metavar="TEXT", help="Exit 1 unless the reason or the context holds this.")
@host_option
@click.option("--hook", "hook_names", multiple=True, metavar="NAME", help="Only this hook or owner. May be repeated.")
@click.option("--project", is_flag=True, help="Only the repository's own hooks, as if trusted. Needs no host.")
@click.option("--show-payload", is_flag=True, help="Also print what the hooks are sent.")
@click.option("--verbose", "-v", is_flag=True, help="Show each hook's part in tests that pass, too.")
@click.option("--dry-run", is_flag=True, help="List the hooks that would be started, and stop.")
@yes_option
@json_option
def command(
    environment: Environment,
    console: Console,
    expect: str | None,
    says: str | None,
    host_names: set[str],
    hook_names: tuple[str, ...],
    project: bool,
    show_payload: bool,
    verbose: bool,
    dry_run: bool,
    yes: bool,
    **action: Any,
) -> bool:
    """Show whether your hooks would block an action, on each host.

    The action is never carried out, but the hooks are real, so it asks first.
    With no action it runs the [[test]] tables of tt.toml.

    \b
    Example:
      tt test --shell 'git push --force'
      tt test --edit .env --expect block
      tt test --project --yes
    """
    if given := {key: value for key, value in action.items() if value is not None}:
        cases = [Case(action_of(given, environment.cwd, _usage_error), name_of(given), expect, says)]
    elif expect or says:
        raise click.UsageError("--expect and --says need an action, such as --shell. Each [[test]] has its own.")
    else:
        environment, cases = declared_cases(environment)
    suite = Suite(environment, cases, host_names, hook_names, is_project=project)
    if suite.hooks and (dry_run or not yes):
        _show_hooks(console, suite)
    if dry_run:
        _show_plan(console, suite, show_payload)
        return True
    if suite.hooks:
        console.require_consent("Start them?", yes)
    return _run_suite(console, suite, in_full=verbose or bool(given), show_payload=show_payload)


def _usage_error(_key: str | None, reason: str, hint: str) -> Exception:
    return click.UsageError(f"{reason[0].upper()}{reason[1:]}. {hint}")


def _show_hooks(console: Console, suite: Suite) -> None:
    console.say(
        f"This starts {count(len(suite.hooks), 'hook')}. The action is not carried out, but the hooks are real:"
    )
    for hook, context in suite.hooks.items():
        console.say(f"  {context.host.title} {hook.name}: ", (hook.text, "bold"))


def _show_plan(console: Console, suite: Suite, show_payload: bool) -> None:
    if not suite.hooks:
        console.say("There is no hook to start.")
    trials = suite.trials if show_payload else []
    for trial in trials:
        console.say((f"{trial.case.name}, on {trial.context.host.title}", "bold"))
        _show_payload(console, trial.event.payload, "")
    console.json(
        ok=True,
        results=[],
        would_start=[{"host": hook.source.host, "name": hook.name, "command": hook.text} for hook in suite.hooks],
        payloads=[{"host": trial.context.host.name, "payload": trial.event.payload} for trial in trials],
    )


def _run_suite(console: Console, suite: Suite, *, in_full: bool, show_payload: bool) -> bool:
    width = max(len(trial.context.host.title) for trial in suite.trials)
    results: list[Result] = []
    with interruptible():
        for result in suite.run():
            if not results or results[-1].case is not result.case:
                console.say((_one_line(result.case.name), "bold"))
            _show_result(console, result, width, in_full)
            if show_payload:
                _show_payload(console, result.event.payload, "      ")
            results.append(result)
    for skip in suite.skips:
        mark = console.mark(Status.FAIL if skip.is_failure else Status.SKIP)
        console.say(mark, f" {_one_line(skip.case.name)}: not tested, since {skip.reason}.")
    passed = sum(not result.failure for result in results)
    failed = len(results) - passed + sum(skip.is_failure for skip in suite.skips)
    if any(result.case.file for result in results):
        console.say()
        console.say((f"{passed} passed, {failed} failed.", "red" if failed else "green"))
    console.json(
        ok=not failed,
        results=[_result_as_json(result, show_payload) for result in results],
        skipped=[{"test": skip.case.name, "host": skip.host, "reason": skip.reason} for skip in suite.skips],
    )
    return not failed


def _show_result(console: Console, result: Result, width: int, in_full: bool) -> None:
    case, failure = result.case, result.failure
    mark = [console.mark(Status.FAIL if failure else Status.OK), " "] if case.expect or case.says else []
    remark = "" if result.is_complete else ", as far as tt could check"
    if failure:
        remark += f", but {failure}" + (f" ({place(case.file, case.line)})" if case.file else "")
    decision = (result.decision.value, _COLOURS[result.decision])
    console.say("  ", *mark, f"{result.context.host.title:<{width}}  ", decision, remark)
    is_shown = in_full or bool(failure)
    for part in result.parts:
        if is_shown or part.is_unknown or part.error:
            _show_part(console, part)
    for note in result.notes if is_shown else ():
        console.say(f"      {note}")


def _show_part(console: Console, part: Part) -> None:
    outcome, name = part.outcome, (part.hook.name, "bold")
    if part.seconds is None:
        console.say("      ", name, f" was not run: {part.why}")
        return
    reason = f": {_one_line(outcome.reason)}" if outcome.reason else ""
    verb = "did not finish" if part.is_unknown else f"{outcome.decision.value}s"
    console.say("      ", name, f" {verb}{reason} ", (f"({duration(part.seconds)})", "dim"))
    context = outcome.context if outcome.context != outcome.reason else ""
    for label, text in (("context", context), ("error", part.error), ("why", part.why)):
        if text:
            console.say("        ", (f"{label}: ", "dim"), _one_line(text))


def _show_payload(console: Console, payload: Payload, indent: str) -> None:
    for line in json.dumps(payload, indent=2, ensure_ascii=False, default=str).split("\n"):
        console.say(indent + line, wrap=False)


def _one_line(text: str) -> str:
    """Masked before it is cut, since half a secret is no longer recognised."""
    line = " ".join(mask_secrets(text).split())
    return line if len(line) <= _LONGEST_QUOTE else f"{line[:_LONGEST_QUOTE]}..."


def _result_as_json(result: Result, show_payload: bool) -> dict[str, Any]:
    case, failure = result.case, result.failure
    return {
        "test": case.name,
        "file": case.file,
        "line": case.line,
        "host": result.context.host.name,
        "event": result.event.name,
        "expect": case.expect,
        "outcome": result.decision.value,
        "passed": not failure,
        "failure": failure,
        "complete": result.is_complete,
        "hooks": [_part_as_json(part) for part in result.parts],
        "notes": result.notes,
        **({"payload": result.event.payload} if show_payload else {}),
    }


def _part_as_json(part: Part) -> dict[str, Any]:
    return {
        "name": part.hook.name,
        "file": part.hook.source.path,
        "line": part.hook.line,
        "ran": part.seconds is not None,
        "outcome": part.outcome.decision.value,
        "reason": part.outcome.reason or None,
        "context": part.outcome.context or None,
        "error": part.error,
        "why": part.why,
        "ms": None if part.seconds is None else round(part.seconds * 1000),
    }
