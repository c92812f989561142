"""The report's lists and tables."""

from collections.abc import Callable, Sequence

from tt_hooks.activity import wording
from tt_hooks.activity.report.markup import Content, Html, tag
from tt_hooks.activity.stats import HostStats, NamedStats, Stats, UseStatus
from tt_hooks.errors import place
from tt_hooks.findings import Finding, Health, Status
from tt_hooks.wording import age

_MARKS = {Status.OK: "✓", Status.WARN: "!", Status.FAIL: "✕"}
_ROWS_SHOWN = 12


def figures(stats: Stats) -> Html:
    coverage = stats.doc_coverage
    tiles = {
        "Events": f"{stats.events:,}",
        "Sessions": f"{stats.sessions:,}",
        "Files used": f"{sum(1 for file in stats.files if file.last_used):,}",
        "Docs read": "–" if coverage is None else f"{coverage:.0%}",
    }
    return tag("dl.tiles", (tag("div", tag("dt", label), tag("dd", value)) for label, value in tiles.items()))


def hook_health(entries: Sequence[Health], stats: Stats, safe: Callable[[str], str]) -> Content:
    def entry(health: Health) -> Html:
        times = [host.last_event for host in stats.hosts if host.label in health.labels and host.last_event]
        last = f"last event here {age(max(times), stats.now)}" if times else None
        line = (tag("span.mark", _MARKS[health.status]), tag("b", health.title), tag("span.verdict", health.verdict))
        problems = collapsed([_problem(found, safe) for found in health.problems], 4)
        return tag(f"div.host.{health.status.value}", tag("p.line", line, tag("span.when", last)), problems)

    return [entry(health) for health in entries]


def _problem(found: Finding, safe: Callable[[str], str]) -> Html:
    where = tag("code", safe(place(found.file, found.line))) if found.file else None
    fix = (safe(found.fix.text), " ", tag("code", safe(found.fix.command or ""))) if found.fix else None
    return tag("div.problem", safe(found.message), " ", tag("span.badge", found.id), tag("p.note", where, " ", fix))


def hosts(stats: Stats) -> Content:
    if not stats.hosts:
        return tag("p.empty", "No session was recorded.")
    gaps = wording.capture_gaps(stats)
    return (
        tag("div.cards", (_host(host) for host in stats.hosts)),
        tag("p.note", f"{'; '.join(gaps)}. Those sessions are left out of the rates.") if gaps else None,
    )


def _host(host: HostStats) -> Html:
    imported = f" ({host.imported_sessions:,} imported)" if host.imported_sessions else ""
    kinds = {"Prompts": "prompt", "Reads": "read", "Searches": "search", "Edits": "edit", "Commands": "command"}
    facts = {"Sessions": f"{host.sessions:,}{imported}"}
    facts |= {label: wording.counted(host, kind) for label, kind in kinds.items() if _is_known(host, kind)}
    if host.outcomes:
        rate = "not reported" if host.pass_rate is None else f"{host.pass_rate:.0%}, {host.outcomes['fail']:,} failed"
        facts["Passed"] = rate
    facts["Learnings"] = f"{host.kinds['learning']:,} delivered, {host.kinds['note']:,} saved"
    rows = (tag("div", tag("dt", label), tag("dd", value)) for label, value in facts.items())
    return tag("div", tag("h3", host.label), tag("dl.facts", rows))


def _is_known(host: HostStats, kind: str) -> bool:
    return host.capture[kind].without_events is not UseStatus.NO_DATA


def unread_docs(stats: Stats) -> Content:
    if stats.docs(UseStatus.CAPTURE_DISABLED, UseStatus.NO_DATA):
        return tag("p.empty", wording.why_no_doc_is_unread(stats.capture["read"]))
    paths = sorted(file.path for file in stats.docs(UseStatus.UNUSED))
    if not paths:
        return tag("p.empty", "Every doc was read." if stats.docs(UseStatus.USED) else "There are no docs to read.")
    judged = stats.docs(UseStatus.USED, UseStatus.UNUSED)
    basis = f"{len(paths):,} of {len(judged):,} docs, apart from those that a host loads by itself."
    return collapsed([tag("div.item", tag("code", path)) for path in paths]), tag("p.note", basis)


def named(entries: Sequence[NamedStats], now: float, empty: str, never: str = "never used") -> Content:
    if not entries:
        return tag("p.empty", empty)
    most = max(1, *(entry.uses for entry in entries))

    def row(entry: NamedStats) -> Html:
        label, when = tag("span.label", entry.title or entry.name), wording.last_use(entry, now, never)
        if not entry.uses:
            return tag("div.item", label, tag("span.badge", when))
        bar = tag("span.bar", tag("i", style=f"width:{entry.uses / most:.1%}"))
        return tag("div.item", label, bar, tag("span.value", f"{entry.uses:,}"), tag("span.last", when))

    return collapsed([row(entry) for entry in entries])


def collapsed(rows: list[Html], shown: int = _ROWS_SHOWN) -> Content:
    rest = rows[shown:]
    return rows[:shown], tag("details.more", tag("summary", f"{len(rest):,} more"), rest) if rest else None
