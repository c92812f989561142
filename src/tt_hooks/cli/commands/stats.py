"""tt stats"""

from collections.abc import Collection, Sequence
from datetime import datetime, timezone
from typing import Any

import click

from tt_hooks.activity import wording
from tt_hooks.activity.adherence import MEASURED, RuleStats, Turns
from tt_hooks.activity.index import Summary, summarise
from tt_hooks.activity.journals import LEARNING_KINDS, time_text
from tt_hooks.activity.stats import OUTCOMES, Capture, FileStats, HostStats, NamedStats, Stats, UseStatus, compute_stats
from tt_hooks.activity.tally import share
from tt_hooks.cli.console import Console
from tt_hooks.cli.history import check_readable, label_option, since_option, why_empty
from tt_hooks.cli.options import json_option, tt_command
from tt_hooks.cli.streams import progress_bar
from tt_hooks.cli.tables import Column, show_table
from tt_hooks.doctor.tips import Tip, tips
from tt_hooks.environment import Environment
from tt_hooks.wording import age, count

_ROWS = 15
_BAR_WIDTH = 8
_HOST_COLUMNS = (
    Column(),
    Column("sessions", ">"),
    Column("prompts", ">", drop_order=2),
    Column("reads", ">"),
    Column("searches", ">", drop_order=3),
    Column("edits", ">"),
    Column("last event", drop_order=1),
)
_FILE_COLUMNS = (
    Column("heat", ">", drop_order=1),
    Column(style="yellow", drop_order=3),
    Column("reads", ">"),
    Column("edits", ">"),
    Column("last use", ">", drop_order=2),
    Column(),
)
_LEARNING_COLUMNS = (Column(), Column("delivered", ">"), Column("saved", ">"), Column("asked", ">"))
_NAMED_COLUMNS = (Column("uses", ">"), Column("last use"), Column())
_RULE_COLUMNS = (Column(), Column(), Column("kept", ">"), Column("missed", ">"), Column("unknown", ">"), Column())
_LIST = (Column(),)


@tt_command("stats")
@since_option
@label_option
@click.option("--all", "in_full", is_flag=True, help=f"Show every row, not only the first {_ROWS} of each list.")
@json_option
def command(environment: Environment, console: Console, since: float | None, labels: set[str], in_full: bool) -> bool:
    """Show which files, docs, personas and skills agents use, and which rules they keep.

    \b
    Example:
      tt stats
      tt stats --since 7d --host codex --json
    """
    stats = chosen_stats(environment, console, since, labels)
    advice = tips(environment, stats, labels)
    if console.as_json:
        console.json(project=environment.root, **_as_json(stats), tips=[tip._asdict() for tip in advice])
        return True
    totals = f"{count(stats.events, 'event')} in {count(stats.sessions, 'session')}, {wording.period(stats)}"
    console.say((environment.root.name, "bold"), f"  {totals}")
    if not stats.hosts:
        console.say(why_empty(environment, since, labels))
    rows = None if in_full else _ROWS
    _show_hosts(console, stats)
    _show_rules(console, stats)
    _show_files(console, stats, rows)
    _show_unread(console, stats, rows)
    for title, entries in (("Personas", stats.personas), ("Other subagents", stats.other_agents)):
        _show_named(console, title, entries, stats.now, rows)
    _show_named(console, "Skills", stats.skills, stats.now, rows)
    _show_named(console, "Learnings delivered", stats.learnings, stats.now, rows, "never")
    _section(console, "Not captured, and left out of every rate", _LIST, [[gap] for gap in wording.capture_gaps(stats)])
    _show_tips(console, advice)
    return True


def _show_rules(console: Console, stats: Stats) -> None:
    def row(name: str, host: str, turns: Turns) -> list[str]:
        numbers = (turns.kept, turns.missed, turns.unknown)
        figures = [f"{number:,}" if turns.status == MEASURED else "-" for number in numbers]
        return [name, host, *figures, wording.rule_rate(turns)]

    rows = [row(entry.rule.name, host, turns) for entry in stats.rules for host, turns in wording.rule_rows(entry)]
    _section(console, "Rules, in turns", _RULE_COLUMNS, rows)


def _show_tips(console: Console, advice: list[Tip]) -> None:
    if advice:
        console.say()
        console.say(("Tips", "bold"))
    for tip in advice:
        console.say(f"  {tip.text}")
        console.say((f"    {tip.command}", "dim"), wrap=False)


def _show_hosts(console: Console, stats: Stats) -> None:
    kinds = ("prompt", "read", "search", "edit")
    rows = [
        [host.label, f"{host.sessions:,}", *(wording.counted(host, kind) for kind in kinds), _last_event(host, stats)]
        for host in stats.hosts
    ]
    _section(console, "Hosts", _HOST_COLUMNS, rows)
    ran = [[host.label, wording.outcomes(host)] for host in stats.hosts if host.outcomes]
    _section(console, "Commands", (Column(), Column()), ran)
    learned = [
        [host.label, *(f"{host.kinds[kind]:,}" for kind in LEARNING_KINDS)]
        for host in stats.hosts
        if any(host.kinds[kind] for kind in LEARNING_KINDS)
    ]
    _section(console, "Learnings", _LEARNING_COLUMNS, learned)


def _last_event(host: HostStats, stats: Stats) -> str:
    return "only imported" if host.last_event is None else age(host.last_event, stats.now)


def _show_files(console: Console, stats: Stats, limit: int | None) -> None:
    used = [file for file in stats.files if file.last_used]
    block = console.glyph("■", "#")

    def row(file: FileStats) -> list[str]:
        bar = block * round(share(file.heat, used[0].heat) * _BAR_WIDTH)
        last = age(file.last_used, stats.now)
        return [f"{file.heat:,.1f}", bar, f"{file.reads:,}", f"{file.edits:,}", last, file.path]

    _section(console, "Files", _FILE_COLUMNS, [row(file) for file in used[:limit]], len(used))


def _show_unread(console: Console, stats: Stats, limit: int | None) -> None:
    if stats.docs(UseStatus.CAPTURE_DISABLED, UseStatus.NO_DATA):
        _section(console, "Unread docs", _LIST, [[wording.why_no_doc_is_unread(stats.capture["read"])]])
    elif stats.doc_coverage is not None:
        paths = sorted(file.path for file in stats.docs(UseStatus.UNUSED))
        title = f"Unread docs: {len(paths):,} of {len(stats.docs(UseStatus.USED, UseStatus.UNUSED)):,}"
        _section(console, title, _LIST, [[path] for path in paths[:limit]] or [["Every doc was read."]], len(paths))


def _show_named(
    console: Console, title: str, entries: list[NamedStats], now: float, limit: int | None, never: str = "never used"
) -> None:
    rows = [
        [f"{entry.uses:,}" if entry.uses else "-", wording.last_use(entry, now, never), entry.title or entry.name]
        for entry in entries[:limit]
    ]
    _section(console, title, _NAMED_COLUMNS, rows, len(entries))


def _section(console: Console, title: str, columns: Sequence[Column], rows: list[list[str]], total: int = 0) -> None:
    if rows:
        console.say()
        console.say((title, "bold"))
        show_table(console, columns, rows)
    if total > len(rows):
        console.say((f"  and {total - len(rows):,} more; --all shows them", "dim"))


def _as_json(stats: Stats) -> dict[str, Any]:
    return {
        "since": _time(stats.since),
        "events": stats.events,
        "sessions": stats.sessions,
        "capture": {kind: _capture_as_json(capture) for kind, capture in stats.capture.items()},
        "hosts": [_host_as_json(host) for host in stats.hosts],
        "files": [_file_as_json(file) for file in stats.files],
        "unread_docs": sorted(file.path for file in stats.docs(UseStatus.UNUSED)),
        "doc_coverage": _rounded(stats.doc_coverage),
        "personas": [_named_as_json(entry) | {"file": entry.file} for entry in stats.personas],
        "other_agents": [_named_as_json(entry) for entry in stats.other_agents],
        "skills": [_named_as_json(entry) | {"file": entry.file} for entry in stats.skills],
        "learnings": [_named_as_json(entry) | {"title": entry.title} for entry in stats.learnings],
        "rules": [_rule_as_json(entry) for entry in stats.rules],
        "rule_problems": [str(problem) for problem in stats.rule_problems],
    }


def _rule_as_json(entry: RuleStats) -> dict[str, Any]:
    hosts = [{"host": host, **_turns_as_json(turns)} for host, turns in entry.hosts.items()]
    return {"name": entry.rule.name, **_turns_as_json(entry.total), "hosts": hosts}


def _turns_as_json(turns: Turns) -> dict[str, Any]:
    return vars(turns) | {"kept_rate": _rounded(turns.kept_rate)}


def _host_as_json(host: HostStats) -> dict[str, Any]:
    return {
        "host": host.label,
        "sessions": host.sessions,
        "imported_sessions": host.imported_sessions,
        "last_event": _time(host.last_event),
        "events": dict(sorted(host.kinds.items())),
        "commands": {outcome: host.outcomes[outcome] for outcome in OUTCOMES} | {"pass_rate": _rounded(host.pass_rate)},
        "learnings": {"delivered": host.kinds["learning"], "saved": host.kinds["note"], "asked": host.kinds["ask"]},
        "capture": {kind: _capture_as_json(capture) for kind, capture in host.capture.items()},
    }


def _capture_as_json(capture: Capture) -> dict[str, Any]:
    return {
        "status": "captured" if capture.sessions_on else capture.without_events.value,
        "sessions_on": capture.sessions_on,
        "sessions_off": capture.sessions_off,
        "per_session": _rounded(capture.per_session),
    }


def _file_as_json(file: FileStats) -> dict[str, Any]:
    return {
        "path": file.path,
        "reads": file.reads,
        "edits": file.edits,
        "searches": file.searches,
        "last_used": _time(file.last_used),
        "heat": _rounded(file.heat),
        "doc": file.is_doc,
        "status": {UseStatus.USED: "read", UseStatus.UNUSED: "unread"}.get(file.usage, file.usage.value),
    }


def _named_as_json(entry: NamedStats) -> dict[str, Any]:
    return {"name": entry.name, "uses": entry.uses, "last_used": _time(entry.last_used), "status": entry.usage.value}


def _time(seconds: float | None) -> str | None:
    return None if seconds is None else time_text(datetime.fromtimestamp(seconds, timezone.utc))


def _rounded(number: float | None) -> float | None:
    return None if number is None else round(number, 4)


def read_summary(environment: Environment, since: float | None = None) -> Summary:
    with progress_bar("Indexing") as progress:
        return summarise(environment.data_folder, environment.project, since, progress)


def chosen_stats(environment: Environment, console: Console, since: float | None, labels: Collection[str]) -> Stats:
    check_readable(environment, console)
    summary = read_summary(environment, since)
    stats = compute_stats(environment, summary.of_hosts(labels) if labels else summary, since)
    for problem in stats.rule_problems:
        console.aside(("warning: ", "yellow"), wording.left_out(problem))
    return stats
