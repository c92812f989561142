"""The report's two charts: activity over time, and the files' heat as a tree."""

from collections import Counter
from datetime import date, timedelta
from math import ceil

from tt_hooks.activity.report.markup import Content, Html, tag
from tt_hooks.activity.stats import Stats, UseStatus
from tt_hooks.activity.tally import HALF_LIFE_DAYS, share
from tt_hooks.activity.tree import Node, tree_of
from tt_hooks.wording import DAY, age, count

_FEWEST_COLUMNS, _MOST_COLUMNS = 14, 92
_WEEK = 7
_MOST_FILES = 5000
_ROWS_OPEN = 28
_SIBLINGS_SHOWN = 6
_BADGES = {
    UseStatus.UNUSED: "unread",
    UseStatus.ALWAYS_LOADED: "always loaded",
    UseStatus.CAPTURE_DISABLED: "capture-disabled",
}


def activity(stats: Stats) -> Content:
    """One row of columns for each host, on a common scale, so that no colour has to be told apart."""
    if not stats.days:
        return tag("p.empty", "Nothing was recorded.")
    last = int(stats.now // DAY)
    first = min(last - _FEWEST_COLUMNS + 1, *(day for day, _ in stats.days))
    length = last - first + 1
    step = 1 if length <= _MOST_COLUMNS else _WEEK * ceil(length / _MOST_COLUMNS / _WEEK)
    # The last column ends today, so that it is as long as the others.
    first = last + 1 - step * ceil(length / step)
    starts = range(first, last + 1, step)
    counts: Counter[tuple[str, int]] = Counter()
    for (dated, host), number in stats.days.items():
        day = min(dated, last)  # A clock that was wrong must not stretch the axis.
        counts[host, day - (day - first) % step] += number
    peak, unit = max(counts.values()), {1: "day", _WEEK: "week"}.get(step, f"{step} days")
    hosts = [host.label for host in stats.hosts if host.kinds]
    return (
        [_row(host, number, {day: counts[host, day] for day in starts}, peak) for number, host in enumerate(hosts)],
        tag("div.axis", (tag("span", _date(day)) for day in (first, (first + last) // 2, last))),
        tag("p.note", f"Events per {unit} (UTC). Every row has the same scale, up to {peak:,}."),
    )


def _row(host: str, number: int, counts: dict[int, int], peak: int) -> Html:
    events, own_peak = sum(counts.values()), max(1, *counts.values())
    total = count(events, "event")
    columns = (
        tag("i" if amount else "b", style=f"height:{amount / own_peak:.1%}", title=f"{_date(day)}: {amount:,}")
        for day, amount in counts.items()
    )
    busiest = max(counts, key=counts.__getitem__)
    description = f"{host}: {total}, most around {_date(busiest)}"
    return tag(
        f"figure.series-{number % 4}",
        tag("figcaption", tag("b", host), tag("span", total)),
        tag("div.columns", columns, style=f"--share:{own_peak / peak:.3f}", role="img", aria_label=description),
    )


def _date(day: int) -> str:
    when = date(1970, 1, 1) + timedelta(day)
    return f"{when.day} {when:%b %Y}"


def heat_tree(stats: Stats) -> Content:
    if not stats.files:
        return tag("p.empty", "No read or edit was recorded.")
    root = tree_of(stats.files[:_MOST_FILES])
    left_out = len(stats.files) - _MOST_FILES
    headings = (tag("span.name", "Path"), tag("span.heat", "Heat"), _figures("Reads", "Edits", "Last use"))
    return (
        tag("div.tree", tag("div.row.head", headings), _Rows(stats, root).below(root, 0)),
        tag(
            "p.note",
            f"Each read adds one to a file's heat, which halves every {HALF_LIFE_DAYS} days.",
            " A folder's bar is that of its hottest file.",
            f" The {left_out:,} coldest files are left out; tt stats --all has them." if left_out > 0 else None,
        ),
    )


class _Rows:
    def __init__(self, stats: Stats, root: Node) -> None:
        self._now, self._hottest = stats.now, stats.files[0].heat
        self._open = _worth_opening(root)

    def below(self, parent: Node, depth: int) -> list[Html]:
        nodes = _hottest_first(parent)
        rows = [(self._folder if node.children else self._file)(node, depth) for node in nodes]
        shown = _rows_shown(parent)
        if shown == len(rows):
            return rows
        summary = tag("summary.row", tag("span.name", f"{len(rows) - shown:,} more", style=f"--depth:{depth}"))
        return [*rows[:shown], tag("details.rest", summary, rows[shown:])]

    def _folder(self, node: Node, depth: int) -> Html:
        summary = tag("summary.row", self._cells(node, depth, tag("small", f"{len(node.files):,}")))
        return tag("details", summary, self.below(node, depth + 1), open="" if node in self._open else None)

    def _file(self, node: Node, depth: int) -> Html:
        file = node.files[0]
        badge = tag("span.badge", _BADGES[file.usage]) if file.is_doc and file.usage in _BADGES else None
        return tag("div.row" if file.last_used else "div.row.cold", self._cells(node, depth, badge))

    def _cells(self, node: Node, depth: int, remark: Content) -> Content:
        reads, edits = sum(file.reads for file in node.files), sum(file.edits for file in node.files)
        last = max(file.last_used or 0 for file in node.files)
        bar = tag("i", style=f"width:{share(max(file.heat for file in node.files), self._hottest):.1%}")
        when = age(last, self._now) if last else ""
        return (
            tag("span.name", node.name, " ", remark, style=f"--depth:{depth}"),
            tag("span.heat", tag("span.bar", bar), tag("span.value", f"{node.heat:,.1f}" if reads else "")),
            _figures(f"{reads:,}" if reads else "", f"{edits:,}" if edits else "", when),
        )


def _figures(reads: str, edits: str, last: str) -> Content:
    return tag("span.reads", reads), tag("span.edits", edits), tag("span.last", last)


def _hottest_first(parent: Node) -> list[Node]:
    return sorted(parent.children.values(), key=lambda node: -node.heat)


def _rows_shown(parent: Node) -> int:
    """A long list is cut short, unless little would be left over."""
    return len(parent.children) if len(parent.children) < 2 * _SIBLINGS_SHOWN else _SIBLINGS_SHOWN


def _worth_opening(root: Node) -> set[Node]:
    """The hottest folders, as far as their rows fit on a screen or two."""
    opened, rows = set(), _rows_shown(root)
    closed = _hottest_first(root)[: _rows_shown(root)]
    while closed:
        closed.sort(key=lambda node: node.heat)
        node = closed.pop()
        if node.children and rows + _rows_shown(node) <= _ROWS_OPEN:
            opened.add(node)
            rows += _rows_shown(node)
            closed += _hottest_first(node)[: _rows_shown(node)]
    return opened
