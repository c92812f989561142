"""tt install"""

from typing import Any

import click

from tt_hooks.cli.caveats import caveats_as_json, show_caveats
from tt_hooks.cli.consent import agreed, apply, changes_files, plan_as_json, show_plan
from tt_hooks.cli.console import Console
from tt_hooks.cli.options import dry_run_option, host_option, json_option, tt_command, yes_option
from tt_hooks.cli.project import check_project, install_project, named_hosts
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError, place
from tt_hooks.findings import Status
from tt_hooks.hosts import HOST_TYPES, all_hosts, present_hosts
from tt_hooks.hosts.base import Host
from tt_hooks.installer.install import HostInstall, Install, plan_install, plan_trust, prove
from tt_hooks.learnings.store import bind_all_records
from tt_hooks.redaction import Verbatim
from tt_hooks.wording import count, listed

_WITH_TRUST = listed([kind.title for kind in HOST_TYPES if kind.trust is not Host.trust])
_WITH_STATUS_LINE = listed([kind.title for kind in HOST_TYPES if kind.status_line_key])


@tt_command("install")
@host_option
@click.option(
    "--trust",
    is_flag=True,
    help=f"Also mark your and tt's hooks as reviewed in {_WITH_TRUST}. --yes does not imply it.",
)
@click.option(
    "--statusline", is_flag=True, help=f"Also add tt to {_WITH_STATUS_LINE}'s status line, below any that you have."
)
@click.option("--project", is_flag=True, help="Instead, write the hooks in tt.toml to this project's host files.")
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if the project's host files are out of step.")
@click.option("--local", is_flag=True, help="Do as --project, and add a form for this machine where one is needed.")
@dry_run_option
@yes_option
@json_option
@changes_files
def command(
    environment: Environment,
    console: Console,
    host_names: set[str],
    trust: bool,
    statusline: bool,
    project: bool,
    check: bool,
    local: bool,
    dry_run: bool,
    yes: bool,
) -> bool:
    """Install tt's hooks and skill, and the hooks in your config, into each host, or repair them.

    \b
    Example:
      tt install --dry-run
      tt install --host codex --yes --trust
      tt install --project
    """
    if project or check or local:
        if statusline or (check and local):
            raise click.UsageError("--statusline is not for a project, and --check looks only at committed files.")
        if trust:
            console.aside("--trust does not cover a repository's hooks; review them in the host.")
        hosts = named_hosts(environment, host_names)
        if check:
            return check_project(environment, console, hosts)
        return install_project(environment, console, hosts, local=local, dry_run=dry_run, yes=yes)
    hosts = _chosen_hosts(environment, host_names)
    if statusline and not any(host.status_line_file for host in hosts):
        raise TtError("None of these hosts takes a command for its status line.", hint="Leave out --statusline.")
    result = plan_install(environment, hosts, with_status_line=statusline)
    console.say("Found ", " and ".join(f"{host.title} {host.version or '(version unknown)'}" for host in hosts), ".")
    if trust:
        _show_unreviewed(console, result)
        plan_trust(result, environment)
    show_plan(console, result.plan, environment.data_folder)
    _show_declared(console, result)
    if result.plan:
        agreed(console, result.plan, dry_run=dry_run, yes=yes)
    else:
        console.say("Everything is already in place.")
    if dry_run:
        console.json(ok=True, dry_run=True, changes=plan_as_json(result.plan), hosts=_hosts_as_json(result), next=[])
        return True
    if not yes and console.is_interactive and any(target.unreviewed for target in result.hosts):
        console.say()
        _show_unreviewed(console, result)
        if console.ask("Trust these hooks, and no others?"):
            plan_trust(result, environment)
    apply(result.plan, environment.data_folder, lambda: prove(result, environment))
    bind_all_records(environment)
    return _report(console, result)


def _chosen_hosts(environment: Environment, names: set[str]) -> list[Host]:
    hosts = [host for host in all_hosts(environment) if host.name in names] or present_hosts(environment)
    if not hosts:
        titles = " nor ".join(kind.title for kind in HOST_TYPES)
        raise TtError(f"Found neither {titles}.", hint="Install one, or name it with --host to set it up in advance.")
    return hosts


def _show_declared(console: Console, planned: Install) -> None:
    """--trust covers these too, so they are shown on every run."""
    for each in dict.fromkeys(each for target in planned.hosts for each in target.declared.hooks):
        console.say(f"From your config, {each.name} on {each.event}: ", (Verbatim(each.text), "bold"))
    show_caveats(console, planned.caveats)


def _show_unreviewed(console: Console, planned: Install) -> None:
    for target in planned.hosts:
        host, hooks = target.host, target.unreviewed.values()
        if not (hooks and host.trust):
            continue
        console.say(f"{host.title} runs a hook, outside its sandbox, only once you trust it. tt's are:")
        for shown in dict.fromkeys(hook.command.posix for hook in hooks):
            console.say("  ", (Verbatim(shown), "bold"))
            console.say("  on ", ", ".join(hook.event for hook in hooks if hook.command.posix == shown))
        console.say(f"Trust is recorded in {host.trust.file}.")


def _report(console: Console, result: Install) -> bool:
    console.say()
    lines = [(target.host, *line) for target in result.hosts for line in _outcomes(target)]
    for host, status, text in lines:
        console.say(console.mark(status), f" {host.title}: {text}")
    steps = [step for target in result.hosts for step in _next_steps(target)]
    skills = (f"{target.host.skill_prefix}{target.install_target.folder.name}" for target in result.hosts)
    calls = " or ".join(dict.fromkeys(skills))
    steps.append(f"After a prompt there, run `tt doctor`, or ask the agent with {calls}.")
    console.say()
    console.say(("Next", "bold"))
    for number, step in enumerate(steps, 1):
        console.say(f"  {number}. {step}")
    is_well = all(status is not Status.FAIL for _, status, _ in lines)
    console.json(ok=is_well, dry_run=False, changes=plan_as_json(result.plan), hosts=_hosts_as_json(result), next=steps)
    return is_well


def _outcomes(target: HostInstall) -> list[tuple[Status, str]]:
    lines = [(Status.OK, f"{count(len(target.hooks), 'hook')} installed; the command was started and answered.")]
    if declared := target.declared.hooks:
        lines.append((Status.OK, f"{count(len(declared), 'hook')} from your config installed, but not started."))
    if target.unreviewed:
        lines.append((Status.WARN, f"{count(len(target.unreviewed), 'hook')} will not run until you trust them."))
    elif target.host.trust:
        lines.append(
            {
                True: (Status.OK, "trusted, as its own hook list confirms."),
                None: (Status.SKIP, "trust is on record, but the host could not be asked to confirm it."),
                False: (Status.FAIL, "it does not accept tt's trust records; it may hash hooks in a new way."),
            }[target.trust_confirmed]
        )
    if target.load_confirmed:
        lines.append((Status.OK, "loaded, as its own hook list confirms."))
    elif target.load_confirmed is False:
        lines.append((Status.FAIL, f"it does not load tt's hooks: {target.load_remark}."))
    elif target.load_remark:
        lines.append((Status.SKIP, f"it could not confirm that it loads them: {target.load_remark}."))
    for found in target.obstacles:
        lines.append((found.status, found.message + (f" ({place(found.file, found.line)})" if found.file else "")))
    return lines


def _next_steps(target: HostInstall) -> list[str]:
    host = target.host
    steps = [found.fix.text for found in target.obstacles if found.fix]
    if host.trust and (target.unreviewed or target.trust_confirmed is False):
        shortcut = " Or run `tt install --trust`." if target.unreviewed else ""
        steps.append(f"tt's hooks need your review. {host.trust.how_to_review}{shortcut}")
    return [f"{host.title}: {step}" for step in dict.fromkeys((*steps, host.reload_advice))]


def _hosts_as_json(result: Install) -> list[dict[str, Any]]:
    return [
        {
            "host": target.host.name,
            "version": target.host.version and str(target.host.version),
            "file": target.install_target.hooks_file,
            "events": [hook.event for hook in target.hooks],
            "declared": [each.name for each in target.declared.hooks],
            "notes": caveats_as_json(target.declared.caveats),
            "answered": target.answer and target.answer.python is not None,
            "trusted": not target.unreviewed if target.host.trust else None,
            "trust_confirmed": target.trust_confirmed,
            "load_confirmed": target.load_confirmed,
        }
        for target in result.hosts
    ]
