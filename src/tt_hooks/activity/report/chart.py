"""Activity over time: one row of columns for each host, on a common scale, so that no colour has to be told apart."""

from collections import Counter
from datetime import date, timedelta
from math import ceil

from tt_hooks.activity.report.markup import Content, Html, tag
from tt_hooks.activity.stats import Stats
from tt_hooks.wording import DAY, count

_FEWEST_COLUMNS, _MOST_COLUMNS = 14, 92
_WEEK = 7


def activity(stats: Stats) -> Content:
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
