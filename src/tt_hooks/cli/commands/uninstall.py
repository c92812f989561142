"""tt uninstall"""

import click

from tt_hooks.changes.undo_log import BACKUPS
from tt_hooks.cli.consent import agreed, apply, changes_files, plan_as_json, show_plan
from tt_hooks.cli.console import Console
from tt_hooks.cli.options import dry_run_option, host_option, json_option, tt_command, yes_option
from tt_hooks.cli.parked import show_parked
from tt_hooks.cli.project import named_hosts, uninstall_project
from tt_hooks.environment import Environment
from tt_hooks.hosts import HOST_NAMES
from tt_hooks.installer.uninstall import history, plan_uninstall, purge_history, remove_if_unused


@tt_command("uninstall")
@host_option
@click.option("--purge", is_flag=True, help="Also delete the recorded history and the backups, for every host.")
@click.option("--project", is_flag=True, help="Instead, remove the declared hooks from this project's host files.")
@dry_run_option
@yes_option
@json_option
@changes_files
def command(
    environment: Environment,
    console: Console,
    host_names: set[str],
    purge: bool,
    project: bool,
    dry_run: bool,
    yes: bool,
) -> bool:
    """Remove tt's hooks and skill, and give your files back as they were.

    \b
    Example:
      tt uninstall --purge
    """
    if project and purge:
        raise click.UsageError("--purge is about your own data, not a project.")
    if project:
        return uninstall_project(environment, console, named_hosts(environment, host_names), dry_run=dry_run, yes=yes)
    names = host_names or set(HOST_NAMES.values())
    plan, purged = plan_uninstall(environment, names), history(environment) if purge else []
    show_plan(console, plan, environment.data_folder)
    for path in purged:
        console.say(f"  {'delete':<7}{path}")
    still_off = show_parked(environment, console)
    if not plan and not purged:
        console.say("tt is not installed; there is nothing to remove.")
    elif agreed(console, plan, dry_run=dry_run, yes=yes):
        apply(plan, environment.data_folder)
        if purge:
            # This very run may have made the first backups.
            purge_history(path for path in history(environment) if path in purged or path.name == BACKUPS)
        kept = f" History and backups stay in {environment.data_folder}; --purge deletes them."
        console.say("Removed. Restart any session that is open." + (kept if history(environment) else ""))
    if not dry_run:
        remove_if_unused(environment.data_folder)
    console.json(ok=True, dry_run=dry_run, changes=plan_as_json(plan), purged=purged, still_off=still_off)
    return True
