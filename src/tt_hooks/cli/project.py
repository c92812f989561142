"""The conversations of `tt install --project` and `tt uninstall --project`."""

from collections.abc import Collection, Sequence

from tt_hooks.cli.caveats import caveats_as_json, show_caveats
from tt_hooks.cli.consent import carry_out, plan_as_json, show_diff, show_plan
from tt_hooks.cli.console import Console
from tt_hooks.environment import Environment
from tt_hooks.findings import Status
from tt_hooks.hosts import all_hosts
from tt_hooks.hosts.base import Host
from tt_hooks.installer.project import ProjectInstall, plan_project, plan_project_removal
from tt_hooks.wording import count


def named_hosts(environment: Environment, names: Collection[str]) -> list[Host]:
    """Present here or not: teammates may use the others."""
    return [host for host in all_hosts(environment) if not names or host.name in names]


def install_project(
    environment: Environment, console: Console, hosts: Sequence[Host], *, local: bool, dry_run: bool, yes: bool
) -> bool:
    result = plan_project(environment, hosts, local=local or None)
    show_plan(console, result.plan, environment.data_folder)
    show_caveats(console, result.caveats)
    if not local and any(caveat.has_local_remedy for caveat in result.caveats):
        console.say("  Where that is lacking, `tt install --project --local` adds a form for that machine alone.")
    _show_warnings(console, result)
    if not any(result.committed.values()):
        console.say("tt.toml declares no hook that these hosts take.")
    if local and not any(result.local.values()):
        console.say("No hook needs a form of its own on this machine.")
    steps = []
    if carry_out(console, result.plan, environment.data_folder, dry_run=dry_run, yes=yes):
        steps = _next_steps(result)
        console.say()
        for host, hooks in result.committed.items():
            console.say(console.mark(Status.OK), f" {host.title}: {count(len(hooks), 'hook')} declared.")
        console.say()
        console.say(("Next", "bold"))
        for number, step in enumerate(steps, 1):
            console.say(f"  {number}. {step}")
    console.json(
        ok=True,
        dry_run=dry_run,
        changes=plan_as_json(result.plan),
        notes=caveats_as_json(result.caveats),
        warnings=_warnings(result),
        next=steps,
    )
    return True


def check_project(environment: Environment, console: Console, hosts: Sequence[Host]) -> bool:
    result = plan_project(environment, hosts, local=False, upgrades=False)
    show_caveats(console, [*(caveat for caveat in result.caveats if caveat.host is None), *result.outdated])
    if result.plan:
        show_diff(console, result.plan)
        console.say()
        console.say(console.mark(Status.FAIL), " These files are out of step with tt.toml. Run `tt install --project`.")
    else:
        console.say(console.mark(Status.OK), " The hosts' files are in step with tt.toml.")
        if result.outdated:
            console.say("  `tt install --project` writes the newer form.")
    if result.missing:
        message = f" {count(len(result.missing), 'declared hook')} cannot start. Restore the files, or correct tt.toml."
        console.say(console.mark(Status.FAIL), message)
    ok = not (result.plan or result.missing)
    console.json(ok=ok, changes=plan_as_json(result.plan), notes=caveats_as_json([*result.caveats, *result.outdated]))
    return ok


def uninstall_project(
    environment: Environment, console: Console, hosts: Sequence[Host], *, dry_run: bool, yes: bool
) -> bool:
    result = plan_project_removal(environment, hosts)
    plan = result.plan
    show_plan(console, plan, environment.data_folder)
    _show_warnings(console, result)
    if not plan:
        console.say("This project's files hold no declared hook.")
    elif carry_out(console, plan, environment.data_folder, dry_run=dry_run, yes=yes):
        console.say("Removed. tt.toml and the scripts stay.")
    console.json(ok=True, dry_run=dry_run, changes=plan_as_json(plan), warnings=_warnings(result))
    return True


def _warnings(result: ProjectInstall) -> list[str]:
    moved = "Another hook shares a group with one that goes, and so moves. {} skips it until it is reviewed again."
    return [
        *(f"Git ignores {path}, so teammates will not get these hooks." for path in result.ignored),
        *(moved.format(host.title) for host in result.displaced),
    ]


def _show_warnings(console: Console, result: ProjectInstall) -> None:
    for warning in _warnings(result):
        console.say(console.mark(Status.WARN), f" {warning}")


def _next_steps(result: ProjectInstall) -> list[str]:
    steps = ["Commit tt.toml, the scripts and the hosts' files. Teammates do not need tt."]
    steps += (
        f"Keep {path} out of git: it names this machine's paths." for path, hooks in result.local.items() if hooks
    )
    return steps + [
        f"{host.title}: {host.project_format.how_to_review}" for host, hooks in result.committed.items() if hooks
    ]
