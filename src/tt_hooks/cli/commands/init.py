"""tt init"""

import click

from tt_hooks.cli.consent import carry_out, changes_files, plan_as_json, show_plan
from tt_hooks.cli.console import Console
from tt_hooks.cli.options import dry_run_option, json_option, tt_command, yes_option
from tt_hooks.environment import Environment
from tt_hooks.findings import Status
from tt_hooks.learnings import titles
from tt_hooks.learnings.init import plan_init, plan_undo
from tt_hooks.learnings.instructions import leading_out
from tt_hooks.learnings.reach import audiences, needing_the_part, out_of_reach
from tt_hooks.wording import count


@tt_command("init")
@click.option("--undo", is_flag=True, help="Take the Learnings part out again. Notes stay.")
@dry_run_option
@yes_option
@json_option
@changes_files
def command(environment: Environment, console: Console, undo: bool, dry_run: bool, yes: bool) -> bool:
    """Set this repository up for learnings, and let its notes reach your agents.

    Makes .tt/learnings/ and adds a fenced part to AGENTS.md, and to the files that some agents read in its place.

    \b
    Example:
      tt init --dry-run
      tt init --yes
    """
    hosts = [] if undo else audiences(environment)
    files = [] if undo else needing_the_part(environment.root, hosts)
    plan = plan_undo(environment) if undo else plan_init(environment, files)
    plan.require_inside(environment.root)
    show_plan(console, plan, environment.data_folder)
    links = [] if undo else leading_out(environment.root)
    for link in links:
        console.say(console.mark(Status.WARN), f" {link} leads out of the project, so it is left as it is.")
    for found in out_of_reach(files, hosts):
        advice = found.fix and (f"Run `{found.fix.command}`." if found.fix.command else found.fix.text)
        console.say(console.mark(found.status), f" {found.message} {advice}")
    if plan and not undo and (notes := len(titles(environment.root))):
        console.say(f"tt's hooks will give your agents this repository's {count(notes, 'note')}, and later ones.")
    if undo and not plan:
        console.say("There is nothing to undo.")
    elif carry_out(console, plan, environment.data_folder, dry_run=dry_run, yes=yes):
        console.say("Undone. Any notes are still there." if undo else "Set up.")
        if not undo and plan.visible and environment.project.is_repository:
            console.say("Commit the changes, so that your teammates' agents hear of learnings too.")
    console.json(ok=True, dry_run=dry_run, changes=plan_as_json(plan), skipped=links)
    return True
