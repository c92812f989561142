"""Draws the board as lines that fill a terminal exactly."""

from itertools import islice

from rich.text import Text

from tt_hooks.activity.health import Health
from tt_hooks.activity.journals import LEARNING_KINDS, Event, subject_of, time_of
from tt_hooks.activity.watch.state import WatchState
from tt_hooks.activity.watch.theme import AMBER, KIND_STYLES, OUTCOME_STYLES, STATUS_STYLES, VIOLET, Theme
from tt_hooks.activity.watch.tree_pane import TreePane
from tt_hooks.wording import age

_SIDE_BY_SIDE = 96
_WIDEST_TREE = 72
_GAP = 3
_ROOMY = 46
_TALL = 20
_KIND_WORDS = {"session-start": "start", "session-end": "end"}


def draw(board: WatchState, look: Theme, width: int, height: int, now: float) -> list[Text]:
    margin = " " * (width >= _ROOMY)
    inner = max(width - 2 * len(margin), 1)
    air = [Text()] * (height >= _TALL)
    top = [_title(board, look, inner), *air, *_hosts(board, look, inner, now), *_switches(board, look), Text()]
    room = max(height - len(top) - len(air) - 1, 0)
    body = (_side_by_side if width >= _SIDE_BY_SIDE else _stacked)(board, look, inner, room, now)
    lines = [*_padded([*top, *body], height - 1), _keys(look, inner)]
    return [look.line(Text.assemble(margin, look.line(line, inner)), width) for line in lines]


def _title(board: WatchState, look: Theme, width: int) -> Text:
    left = Text.assemble((" tt watch ", "bold reverse"), " ", (look.safe(board.project), "bold"))
    if board.is_demo:
        return look.line(left, width, Text(" DEMO: made-up data ", f"bold reverse {VIOLET}"))
    return left


def _hosts(board: WatchState, look: Theme, width: int, now: float) -> list[Text]:
    if board.health is None:
        return [Text("Checking the hooks...", "dim")]
    covered = {label for health in board.health for label in health.labels}
    others = {look.safe(label): time for label, time in sorted(board.last_events.items()) if label not in covered}
    names = max(map(len, [*(health.title for health in board.health), *others]), default=0)
    verdicts = max((len(health.verdict) for health in board.health), default=0)
    lines = [_host(board, health, look, (names, verdicts, width), now) for health in board.health]
    lines += (Text(f"  {label:<{names}}  {'':<{verdicts}}  {age(time, now)}", "dim") for label, time in others.items())
    return lines


def _host(board: WatchState, health: Health, look: Theme, widths: tuple[int, int, int], now: float) -> Text:
    names, verdicts, width = widths
    style = STATUS_STYLES[health.status]
    line = Text.assemble(
        (look.glyphs.mark(health.status), style),
        f" {health.title:<{names}}  ",
        (f"{health.verdict:<{verdicts}}", style),
    )
    if health.labels:
        last = max((board.last_events[label] for label in health.labels if label in board.last_events), default=None)
        when = ("last event " * (width >= _ROOMY) + age(last, now)) if last else "no events"
        line.append(f"  {when}", "dim")
    if health.problems and width - line.cell_len > _ROOMY // 2:
        line.append(f"  {look.safe(health.problems[0].message)}")
    return line


def _switches(board: WatchState, look: Theme) -> list[Text]:
    return [Text(f"! capture-disabled: {look.safe(', '.join(board.off))}", AMBER)] if board.off else []


def _side_by_side(board: WatchState, look: Theme, width: int, height: int, now: float) -> list[Text]:
    left_width = min((width - _GAP) // 2, _WIDEST_TREE)
    tree = TreePane(board, look, left_width, now)
    left = _padded([tree.heading(), *tree.lines(height - 1)], height)
    right = _padded(_feed(board, look, width - left_width - _GAP, height), height)
    return [
        Text.assemble(look.line(one, left_width), " " * _GAP, other) for one, other in zip(left, right, strict=True)
    ]


def _stacked(board: WatchState, look: Theme, width: int, height: int, now: float) -> list[Text]:
    tree = TreePane(board, look, width, now)
    feed_height = min(height // 3, 1 + max(len(board.feed), 1))
    upper = [tree.heading(), *tree.lines(height - feed_height - 2), Text()]
    return [*upper, *_feed(board, look, width, height - len(upper))]


def _feed(board: WatchState, look: Theme, width: int, height: int) -> list[Text]:
    heading = Text.assemble(("Events ", "bold"), (look.glyphs.rule * (width - len("Events ")), "dim"))
    events = list(islice(reversed(board.feed), max(height - 1, 0)))
    hosts = max((len(look.safe(event["host"])) for event in events), default=0)
    lines = [_event(board, event, look, hosts, width) for event in events]
    return [heading, *(lines or [Text("Waiting for the first event.", "dim")])]


def _event(board: WatchState, event: Event, look: Theme, host_width: int, width: int) -> Text:
    kind, subject = str(event["kind"]), subject_of(event)
    line = Text.assemble((f"{time_of(event).astimezone():%H:%M:%S} ", "dim"))
    if width >= _ROOMY:
        line.append(f"{look.safe(event['host']):<{host_width}} ", "dim")
    line.append(f"{look.safe(_KIND_WORDS.get(kind, kind)):<8} ", KIND_STYLES.get(kind, "" if subject else "dim"))
    if kind == "command":
        line.append(look.safe(subject), OUTCOME_STYLES.get(subject, "dim"))
    elif "path" in event:
        folder, slash, name = look.ending(look.safe(subject), width - line.cell_len).rpartition("/")
        line.append(folder + slash, "dim").append(name)
    else:
        line.append(look.safe(board.titles.get(subject, subject) if kind in LEARNING_KINDS else subject))
    return line


def _keys(look: Theme, width: int) -> Text:
    keys = {"q": "quit", "s": "sort", look.glyphs.arrows: "scroll"} | ({"d": "check hooks"} if width >= _ROOMY else {})
    hints = (Text.assemble((key, "bold"), (f" {action}", "dim")) for key, action in keys.items())
    return Text.assemble((f" {look.glyphs.separator} ", "dim")).join(hints)


def _padded(lines: list[Text], height: int) -> list[Text]:
    return [*lines, *(Text() for _ in range(height))][: max(height, 0)]
