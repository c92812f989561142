"""tt adopt"""

import click

from tt_hooks.activity.adoption import adopt, all_stored
from tt_hooks.cli.console import Console
from tt_hooks.cli.options import json_option, tt_command, yes_option
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError


@tt_command("adopt")
@click.argument("name", required=False)
@click.option("--dry-run", is_flag=True, help="Show what would be moved, and stop.")
@yes_option
@json_option
def command(environment: Environment, console: Console, name: str | None, dry_run: bool, yes: bool) -> bool:
    """Bring along the history and personal notes that this project had before a rename, a move or a new clone.

    Without NAME, lists what tt keeps for other projects. `tt doctor` names those that are likely to be this one.

    \b
    Example:
      tt adopt
      tt adopt shop-3f9a1c07d2b45e68
    """
    listed = [stored for stored in all_stored(environment) if name in (None, stored.name)]
    if name and not listed:
        raise TtError(f"There is nothing to adopt under the name {name}.", hint="`tt adopt` lists the names.")
    for stored in listed:
        console.say(f"  {stored.name}  {stored.contents}")
    if not name:
        console.say("`tt adopt NAME` moves one to this project." if listed else "There is nothing to adopt.")
    elif dry_run:
        console.say("Dry run: nothing was changed.")
    else:
        console.require_consent(f"Move them to {environment.root}?", yes)
        adopt(environment, listed[0])
        console.say("Moved. Trust does not move: run `tt init` if you want the team's notes delivered here.")
    found = [{"name": each.name, "journals": len(each.journals), "notes": len(each.notes)} for each in listed]
    console.json(ok=True, dry_run=dry_run, stored=found)
    return True
