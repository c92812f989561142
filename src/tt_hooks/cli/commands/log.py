"""tt log"""

import json
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from time import localtime, strftime
from typing import Any

import click

from tt_hooks.cli.console import Console, has_colour, home_folder
from tt_hooks.cli.history import label_option, since_option
from tt_hooks.cli.options import json_option, tt_command
from tt_hooks.cli.streams import write_line
from tt_hooks.cli.tables import Column, show_table
from tt_hooks.doctor import names
from tt_hooks.doctor.recorded.attribution import Entry
from tt_hooks.doctor.recorded.log import host_logs, read_log
from tt_hooks.doctor.recorded.summary import HookSummary, summarise
from tt_hooks.doctor.recorded.wording import gist, name_of, place_of, time_text_of
from tt_hooks.environment import Environment
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.redaction import mask_secrets, shorten_home
from tt_hooks.runtime import hook_runs

_COLOURS = {hook_runs.FAILED: "red", hook_runs.TIMED_OUT: "red", hook_runs.BLOCKED: "yellow", hook_runs.OK: "green"}
_TEXTS_REMEMBERED = 512
_COLUMNS = (
    Column("HOOK", style="bold"),
    Column("HOST", drop_order=1),
    Column("EVENT", drop_order=2),
    *(Column(heading, ">") for heading in ("RUNS SEEN", "FAILURES", "BLOCKS", "MEDIAN", "WORST")),
    Column("WHERE", style="dim", drop_order=3),
)


@tt_command("log")
@since_option
@label_option
@click.option("--hook", "wanted", multiple=True, metavar="NAME", help="Only this hook or owner. May be repeated.")
@click.option("--failed", is_flag=True, help="Only runs that failed or timed out.")
@click.option("--summary", is_flag=True, help="One line for each hook: runs, failures, blocks and times.")
@json_option
def command(
    environment: Environment,
    console: Console,
    since: float | None,
    labels: set[str],
    wanted: tuple[str, ...],
    failed: bool,
    summary: bool,
) -> bool:
    """List which hooks failed, blocked or were slow, from the hosts' own records.

    It covers this repository's sessions, oldest first, and needs no `tt install`.

    \b
    Example:
      tt log --failed --since 2d
      tt log --summary
    """
    logs = host_logs(environment, labels)
    entries: Iterable[Entry] = read_log(logs, since, labels, failures_only=failed)
    if wanted:
        hooks = [hook for log in logs for hook in log.context.loaded.hooks]
        chosen = {hook for name in wanted for hook in names.select(hooks, name)}
        entries = (entry for entry in entries if entry.hook in chosen)
    printer = _Printer(environment, console)
    shown = printer.summaries(summarise(entries)) if summary else sum(map(printer.entry, entries))
    sys.stdout.flush()
    if not shown and not console.as_json:
        fitting = " that fits these options" if since is not None or labels or wanted or failed else ""
        console.aside(f"No run of a hook{fitting} is recorded in {environment.root}.")
    for note in (note for log in logs for note in log.notes()):
        console.aside((note, "dim"))
    return True


class _Printer:
    """Masking costs more than all else, and most runs repeat the words of an earlier one."""

    def __init__(self, environment: Environment, console: Console) -> None:
        self._console, self._root, home = console, environment.root, home_folder()
        remembered = lru_cache(_TEXTS_REMEMBERED)
        self._safe: Callable[[str], str] = remembered(console.safe)
        self._masked: Callable[[str], str] = remembered(lambda text: mask_secrets(shorten_home(text, home)))
        self._has_colour = has_colour(sys.stdout)
        self._places: dict[RegisteredHook | None, tuple[str | None, int | None]] = {None: (None, None)}

    def entry(self, entry: Entry) -> int:
        run = entry.run
        if self._console.as_json:
            fields = {"time": time_text_of(entry), "session": self._masked(run.session), **self._identity(entry)}
            fields |= {"outcome": run.outcome, "message": self._masked(run.message)}
            print(json.dumps(fields | {"exit_code": run.exit_code, "ms": run.ms}))
            return 1
        name, said, place = self._safe(name_of(entry)), self._safe(gist(run)), self._safe(place_of(entry))
        status = f"exit {run.exit_code}: " if run.exit_code else ""
        when, outcome = strftime("%Y-%m-%d %H:%M:%S", localtime(entry.time)), f"{run.outcome:<9}"
        if self._has_colour:
            when, place = click.style(when, dim=True), place and click.style(place, dim=True)
            name, outcome = click.style(name, bold=True), click.style(outcome, fg=_COLOURS.get(run.outcome))
        start = f"{when}  {run.host:<11}  {self._safe(run.event) or '-':<16} {outcome} {_duration(run.ms):>7}"
        write_line(sys.stdout, "  ".join(filter(None, (start, name, place, f"{status}{said}".rstrip(" :")))))
        return 1

    def summaries(self, summaries: Sequence[HookSummary]) -> int:
        rows = []
        for each in summaries:
            last = each.last
            if self._console.as_json:
                counts = {"runs": each.runs, "failures": each.failures, "blocks": each.blocks}
                print(
                    json.dumps(self._identity(last) | counts | {"median_ms": each.median_ms, "worst_ms": each.worst_ms})
                )
            figures = (f"{number:,}" for number in (each.runs, each.failures, each.blocks))
            times = map(_duration, (each.median_ms, each.worst_ms))
            rows.append([name_of(last), last.run.host, last.run.event or "-", *figures, *times, place_of(last)])
        if rows and not self._console.as_json:
            show_table(self._console, _COLUMNS, rows, indent="")
        return len(rows)

    def _identity(self, entry: Entry) -> dict[str, Any]:
        run, hook = entry.run, entry.hook
        if hook and hook not in self._places:
            path = hook.source.path
            file = path.relative_to(self._root).as_posix() if path.is_relative_to(self._root) else str(path)
            self._places[hook] = (self._masked(file), hook.line)
        return {
            "host": run.host,
            "event": self._masked(run.event) or (hook.event if hook else None),
            "hook": hook.name if hook else None,
            "file": self._places[hook][0],
            "line": self._places[hook][1],
            "command": self._masked(run.command) or None,
        }


def _duration(ms: int | None) -> str:
    if ms is None:
        return "-"
    return f"{ms} ms" if ms < 1000 else f"{ms / 1000:.1f} s"
