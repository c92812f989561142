"""tt instructions"""

import os
from pathlib import Path

import click

from tt_hooks.cli.console import Console, Styled
from tt_hooks.cli.options import host_option, json_option, tt_command
from tt_hooks.cli.tables import Column, show_table
from tt_hooks.config import load_config
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.findings import Status
from tt_hooks.hosts import all_hosts, present_hosts
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.instructions import given_to, settings_of, unknown_to
from tt_hooks.hosts.instructions.documents import documents_in
from tt_hooks.hosts.instructions.model import Given, Load, View, When
from tt_hooks.installer import ownership
from tt_hooks.learnings.store import ran_init
from tt_hooks.wording import count

_COLUMNS = [Column("WHEN"), Column("BYTES", ">", drop_order=1), Column("FILE"), Column("WHY", style="dim")]
_WHEN = {When.START: ("at the start", "green"), When.TOUCH: ("on a touch", "cyan"), When.NEVER: ("never", "yellow")}
_MOST_OF_OTHER_HOSTS = 5


@tt_command("instructions")
@click.argument("path", required=False, type=click.Path(path_type=Path, readable=False))
@host_option
@json_option
def command(environment: Environment, console: Console, path: Path | None, host_names: set[str]) -> bool:
    """Show which instructions each agent gets in this folder, and when.

    With PATH, only those that concern that file or folder.

    \b
    Example:
      tt instructions
      tt instructions src/api/users.py --host codex
    """
    subject = path and _inside_project(environment, path)
    view = View({environment.root / name for name in documents_in(environment)})
    hosts = [host for host in all_hosts(environment) if host.instruction_reader()]
    names = host_names or {host.name for host in present_hosts(environment) or hosts}
    given = {host: _given_to(host, view) for host in hosts}
    files = []
    for host in (host for host in hosts if host.name in names):
        own, others = given[host].loads, unknown_to(given[host], given.values(), environment.root)
        if subject:
            own, others = ([load for load in loads if load.covers(subject)] for loads in (own, others))
        _show(console, host, own, others)
        files += [_as_json(host, load) for load in (*own, *others)]
    if faults := sum(len(given[host].faults) for host in hosts if host.name in names):
        advice = "`tt doctor` has the fixes, and with --project those for nested files."
        console.say(console.mark(Status.WARN), f" {count(faults, 'problem')}. {advice}")
    console.json(ok=True, files=files)
    return True


def _inside_project(environment: Environment, path: Path) -> Path:
    """A file that need not exist. A folder stands for a new file in it."""
    target = Path(os.path.realpath(environment.cwd / path))
    if not target.is_relative_to(environment.root):
        raise TtError(f"{path} is outside the project.", hint=f"Name a file in {environment.root}.")
    return target / "file" if os.path.isdir(target) else target


def _given_to(host: Host, view: View) -> Given:
    environment, loaded = host.environment, settings_of(host, view)
    has_hooks = any(hook.active and ownership.is_own(hook) for hook in loaded.hooks)
    may_deliver = has_hooks and bool(loaded.project_trusted or ran_init(environment))
    delivers = may_deliver and load_config(environment.config_file).nested_instructions
    return given_to(host, view._replace(nested_by_tt=delivers), loaded)


def _show(console: Console, host: Host, own: list[Load], others: list[Load]) -> None:
    console.say((f"{host.title} {host.rules_version}", "bold"), ("" if host.version else " (assumed)", "dim"))
    is_folded = len(others) > _MOST_OF_OTHER_HOSTS
    if loads := own if is_folded else own + others:
        show_table(console, _COLUMNS, [_row(load, host.environment.root) for load in loads])
    else:
        console.say("  It gets no instructions.")
    if is_folded:
        console.say((f"  It never reads {count(len(others), 'file')} for other hosts.", "dim"))
    console.say()


def _row(load: Load, root: Path) -> list[Styled]:
    when = (f"cut at line {load.cut_at_line:,}", "red") if load.cut_at_line else _WHEN[load.when]
    name = load.path.relative_to(root).as_posix() if load.path.is_relative_to(root) else str(load.path)
    return [when, f"{load.size:,}", name, load.reason]


def _as_json(host: Host, load: Load) -> dict[str, object]:
    return {
        "host": host.name,
        "path": load.path,
        "when": load.when.value,
        "reason": load.reason,
        "bytes": load.size,
        "cut_at_line": load.cut_at_line,
    }
