"""tt doctor"""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from tt_hooks.cli.console import Console
from tt_hooks.cli.findings import finding_as_json, show_findings, show_verdict
from tt_hooks.cli.options import dry_run_option, host_option, json_option, tt_command, yes_option
from tt_hooks.cli.streams import write_line
from tt_hooks.doctor.runner import run_checks
from tt_hooks.environment import Environment
from tt_hooks.findings import Id
from tt_hooks.spelling import nearest
from tt_hooks.wording import listed


def _known_ids(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> set[Id]:
    ids = {id.strip() for value in given for id in value.split(",")}
    for id in ids.difference(Id):
        meant = nearest(id, [known.value for known in Id])
        hint = f" Did you mean {meant}?" if meant else ""
        raise click.BadParameter(f"{id!r} is not a finding id.{hint}")
    return set(map(Id, ids))


def _refuse_together(options: Mapping[str, object]) -> None:
    given = [name for name, value in options.items() if value]
    if len(given) > 1:
        raise click.UsageError(f"{listed(given)} cannot be used together.")


@tt_command("doctor")
@host_option
@click.option("--run", is_flag=True, help="Also start other tools' trusted hooks on harmless events. Asks first.")
@click.option("--cross-check", is_flag=True, help="Also compare with each host's own list of hooks. --run includes it.")
@click.option("--fix", is_flag=True, help="Repair what has one safe answer. Shows a diff and asks first.")
@click.option("--project", is_flag=True, help="Instead, check this repository's hooks as if trusted. Needs no host.")
@click.option("--plugin", type=click.Path(path_type=Path), help="Instead, check this plugin folder or archive.")
@click.option("--sarif", is_flag=True, help="Print SARIF, and nothing else, for code scanning.")
@click.option("--markdown", is_flag=True, help="Print Markdown, and nothing else, for a job summary.")
@click.option("--hook", "hook_names", multiple=True, metavar="NAME", help="Only this hook, or this owner's hooks.")
@click.option("--only", multiple=True, metavar="ID", callback=_known_ids, help="Only this finding. May be repeated.")
@click.option("--strict", is_flag=True, help="Exit 1 on warnings too.")
@click.option("--verbose", "-v", is_flag=True, help="Show the evidence behind each line.")
@dry_run_option
@yes_option
@json_option
def command(
    environment: Environment,
    console: Console,
    host_names: set[str],
    run: bool,
    cross_check: bool,
    fix: bool,
    project: bool,
    plugin: Path | None,
    sarif: bool,
    markdown: bool,
    hook_names: tuple[str, ...],
    only: set[Id],
    strict: bool,
    verbose: bool,
    dry_run: bool,
    yes: bool,
) -> bool:
    """Tell whether each hook on this machine works here, and if not, why.

    Without --run, --cross-check or --fix it writes nothing and starts no hook but tt's own.

    \b
    Example:
      tt doctor
      tt doctor --run --fix
      tt doctor --project --strict
      tt doctor --plugin dist/team-hooks --sarif
    """
    _refuse_together({"--json": console.as_json, "--sarif": sarif, "--markdown": markdown})
    _refuse_together({"--plugin": plugin, "--project": project, "--cross-check": cross_check})
    _refuse_together({"--hook": hook_names, "--fix": fix})
    for acting in ({"--run": run}, {"--fix": fix}):
        _refuse_together({"--plugin": plugin, "--project": project, **acting})
        _refuse_together({"--sarif": sarif, "--markdown": markdown, **acting})
    extra: dict[str, Any] = {}
    if plugin:
        from tt_hooks.doctor.plugin import check_plugin

        report = check_plugin(environment, plugin, host_names)
    elif project:
        from tt_hooks.doctor.project import check_project

        report = check_project(environment, host_names)
    elif fix:
        from tt_hooks.cli.repairs import repair

        report, extra = repair(environment, console, host_names, only, dry_run=dry_run, yes=yes)
    else:
        report = run_checks(environment, host_names)
    chosen = report.hooks_called(hook_names) if hook_names else None
    if run:
        from tt_hooks.cli.run_hooks import try_hooks

        report = report.including_runs(try_hooks(console, report, dry_run=dry_run, yes=yes, only=chosen))
    if cross_check or (run and not dry_run):
        from tt_hooks.doctor.cross_check import ask_hosts

        report = report.including(ask_hosts(report.contexts))
    if chosen:
        report = report.about(chosen)
    verdict = report.verdict(only, strict=strict, has_run=run)
    hosts = (context.host for context in report.contexts)
    headings: dict[str | None, str] = {host.name: f"{host.title} {host.version or ''}".rstrip() for host in hosts}
    headings[None] = "The project" if project else "This machine"
    if plugin:
        headings[None] = "The plugin"
    if sarif:
        from tt_hooks.cli.sarif import show_sarif

        show_sarif(console, verdict.findings, environment.root, plugin.resolve() if plugin else environment.cwd)
    elif markdown:
        from tt_hooks.doctor.markdown import as_markdown

        write_line(sys.stdout, as_markdown(verdict, headings, environment.root))
    elif console.as_json:
        findings = [finding_as_json(found) for found in verdict.findings]
        console.json(ok=verdict.ok, findings=findings, ignored=verdict.ignored, **extra)
    else:
        show_findings(console, verdict.findings, headings, verbose)
        show_verdict(console, verdict)
    return verdict.ok
