"""Draws the watch view as lines that fill a terminal exactly."""

from itertools import islice

from rich.text import Text

from tt_hooks.activity.journals import HOOK_FAILED, LEARNING_KINDS, Event, subject_of, time_of
from tt_hooks.activity.watch.state import WatchState
from tt_hooks.activity.watch.theme import AMBER, KIND_STYLES, OUTCOME_STYLES, STATUS_STYLES, VIOLET, Theme
from tt_hooks.activity.watch.tree_pane import TreePane
from tt_hooks.findings import Health
from tt_hooks.wording import age

_SIDE_BY_SIDE = 96
_WIDEST_TREE = 72
_GAP = 3
_WIDE = 46
_TALL = 20
_KIND_WORDS = {"session-start": "start", "session-end": "end", HOOK_FAILED: "failed"}


def draw(state: WatchState, theme: Theme, width: int, height: int, now: float) -> list[Text]:
    margin = " " if width >= _WIDE else ""
    inner = max(width - 2 * len(margin), 1)
    spacer = [Text()] if height >= _TALL else []
    top = [_title(state, theme, inner), *spacer, *_hosts(state, theme, inner, now), *_switches(state, theme), Text()]
    room = max(height - len(top) - len(spacer) - 1, 0)
    arrange = _side_by_side if width >= _SIDE_BY_SIDE else _stacked
    body = arrange(state, theme, inner, room, now)
    lines = [*_padded([*top, *body], height - 1), _keys(theme, inner)]
    return [theme.line(Text.assemble(margin, theme.line(line, inner)), width) for line in lines]


def _title(state: WatchState, theme: Theme, width: int) -> Text:
    left = Text.assemble((" tt watch ", "bold reverse"), " ", (theme.safe(state.project), "bold"))
    if state.is_demo:
        return theme.line(left, width, Text(" DEMO: made-up data ", f"bold reverse {VIOLET}"))
    return left


def _hosts(state: WatchState, theme: Theme, width: int, now: float) -> list[Text]:
    if state.health is None:
        return [Text("Checking the hooks...", "dim")]
    covered = {label for health in state.health for label in health.labels}
    others = {theme.safe(label): time for label, time in sorted(state.last_events.items()) if label not in covered}
    names = max(map(len, [*(health.title for health in state.health), *others]), default=0)
    verdicts = max((len(health.verdict) for health in state.health), default=0)
    lines = [_host(state, health, theme, (names, verdicts, width), now) for health in state.health]
    lines += (Text(f"  {label:<{names}}  {'':<{verdicts}}  {age(time, now)}", "dim") for label, time in others.items())
    return lines


def _host(state: WatchState, health: Health, theme: Theme, widths: tuple[int, int, int], now: float) -> Text:
    names, verdicts, width = widths
    style = STATUS_STYLES[health.status]
    line = Text.assemble(
        (theme.glyphs.mark(health.status), style),
        f" {health.title:<{names}}  ",
        (f"{health.verdict:<{verdicts}}", style),
    )
    if health.labels:
        last = max((state.last_events[label] for label in health.labels if label in state.last_events), default=None)
        prefix = "last event " if width >= _WIDE else ""
        when = prefix + age(last, now) if last else "no events"
        line.append(f"  {when}", "dim")
    if health.problems and width - line.cell_len > _WIDE // 2:
        line.append(f"  {theme.safe(health.problems[0].message)}")
    return line


def _switches(state: WatchState, theme: Theme) -> list[Text]:
    return [Text(f"! capture-disabled: {theme.safe(', '.join(state.off))}", AMBER)] if state.off else []


def _side_by_side(state: WatchState, theme: Theme, width: int, height: int, now: float) -> list[Text]:
    left_width = min((width - _GAP) // 2, _WIDEST_TREE)
    tree = TreePane(state, theme, left_width, now)
    left = _padded([tree.heading(), *tree.lines(height - 1)], height)
    right = _padded(_feed(state, theme, width - left_width - _GAP, height), height)
    return [
        Text.assemble(theme.line(one, left_width), " " * _GAP, other) for one, other in zip(left, right, strict=True)
    ]


def _stacked(state: WatchState, theme: Theme, width: int, height: int, now: float) -> list[Text]:
    tree = TreePane(state, theme, width, now)
    feed_height = min(height // 3, 1 + max(len(state.feed), 1))
    upper = [tree.heading(), *tree.lines(height - feed_height - 2), Text()]
    return [*upper, *_feed(state, theme, width, height - len(upper))]


def _feed(state: WatchState, theme: Theme, width: int, height: int) -> list[Text]:
    heading = Text.assemble(("Events ", "bold"), (theme.glyphs.rule * (width - len("Events ")), "dim"))
    events = list(islice(reversed(state.feed), max(height - 1, 0)))
    hosts = max((len(theme.safe(event["host"])) for event in events), default=0)
    lines = [_event(state, event, theme, hosts, width) for event in events]
    return [heading, *(lines or [Text("Waiting for the first event.", "dim")])]


def _event(state: WatchState, event: Event, theme: Theme, host_width: int, width: int) -> Text:
    kind, subject = str(event["kind"]), subject_of(event)
    line = Text.assemble((f"{time_of(event).astimezone():%H:%M:%S} ", "dim"))
    if width >= _WIDE:
        line.append(f"{theme.safe(event['host']):<{host_width}} ", "dim")
    line.append(f"{theme.safe(_KIND_WORDS.get(kind, kind)):<8} ", KIND_STYLES.get(kind, "" if subject else "dim"))
    if kind == "command":
        line.append(theme.safe(subject), OUTCOME_STYLES.get(subject, "dim"))
    elif kind == HOOK_FAILED:
        line.append(theme.safe(subject), OUTCOME_STYLES["fail"]).append(f" {theme.safe(event.get('message', ''))}")
    elif "path" in event:
        folder, slash, name = theme.shorten_path(theme.safe(subject), width - line.cell_len).rpartition("/")
        line.append(folder + slash, "dim").append(name)
    else:
        line.append(theme.safe(state.titles.get(subject, subject) if kind in LEARNING_KINDS else subject))
    return line


def _keys(theme: Theme, width: int) -> Text:
    keys = {"q": "quit", "s": "sort", theme.glyphs.arrows: "scroll"}
    if width >= _WIDE:
        keys["d"] = "check hooks"
    hints = (Text.assemble((key, "bold"), (f" {action}", "dim")) for key, action in keys.items())
    return Text.assemble((f" {theme.glyphs.separator} ", "dim")).join(hints)


def _padded(lines: list[Text], height: int) -> list[Text]:
    return [*lines, *(Text() for _ in range(height))][: max(height, 0)]
