"""Words that the statistics, the report and the watch view share."""

from collections import defaultdict
from datetime import datetime

from tt_hooks.activity.adherence import MEASURED, NO_DATA, RuleStats, Turns
from tt_hooks.activity.stats import Capture, HostStats, NamedStats, Stats, UseStatus
from tt_hooks.errors import TtError
from tt_hooks.manifests.rules import Rule
from tt_hooks.wording import age


def period(stats: Stats) -> str:
    if stats.since is None:
        return "all recorded history"
    return f"since {datetime.fromtimestamp(stats.since):%Y-%m-%d %H:%M}"


def last_use(entry: NamedStats, now: float, never: str = "never used") -> str:
    texts = {
        UseStatus.UNUSED: never,
        UseStatus.CAPTURE_DISABLED: UseStatus.CAPTURE_DISABLED.value,
        UseStatus.NO_DATA: "no data",
    }
    return texts.get(entry.usage) or age(entry.last_used, now)


def counted(host: HostStats, kind: str) -> str:
    """A host's number of events of one kind. A zero is only shown where something could have been counted."""
    if host.kinds[kind]:
        return f"{host.kinds[kind]:,}"
    return {UseStatus.UNUSED: "0", UseStatus.CAPTURE_DISABLED: "off"}.get(host.capture[kind].without_events, "-")


def outcomes(host: HostStats) -> str:
    """Such as `40 pass, 2 fail (95% pass)`."""
    known = ", ".join(f"{number:,} {outcome}" for outcome, number in host.outcomes.most_common())
    return known if host.pass_rate is None else f"{known} ({host.pass_rate:.0%} pass)"


def why_no_doc_is_unread(reads: Capture) -> str:
    if reads.without_events is UseStatus.NO_DATA:
        return "No session was recorded, so no doc is called unread."
    return "Reads are capture-disabled in every session, so no doc is called unread."


def capture_gaps(stats: Stats) -> list[str]:
    kinds: defaultdict[str, list[str]] = defaultdict(list)
    for kind, capture in stats.capture.items():
        if off := capture.sessions_off:
            kinds[f"{off:,} of {off + capture.sessions_on:,}"].append(kind)
    return [f"{', '.join(names)}: capture-disabled in {share} sessions" for share, names in kinds.items()]


def demand(rule: Rule) -> str:
    """Such as `After editing src/**, run pytest.`"""
    edited, sentences = " or ".join(rule.when_edited), []
    if rule.read_first:
        sentences.append(f"Before editing {edited}, read {' or '.join(rule.read_first)}.")
    if rule.then_run:
        sentences.append(f"After editing {edited}, run {' or '.join(rule.then_run)}.")
    return " ".join(sentences)


def rule_rows(entry: RuleStats) -> list[tuple[str, Turns]]:
    """The hosts about which there is something to say, or else one row for all."""
    return [row for row in entry.hosts.items() if row[1].status != NO_DATA] or [("any host", entry.total)]


def rule_rate(turns: Turns) -> str:
    if turns.status != MEASURED:
        return "no turn yet" if turns.status == NO_DATA else turns.status
    # Rounded down, so that 100% means every turn.
    rate = f"{100 * turns.kept // turns.known}% kept" if turns.known else "no rate"
    return f"{rate}; {turns.capture_disabled:,} capture-disabled" if turns.capture_disabled else rate


def verdicts(turns: Turns) -> str:
    if turns.status != MEASURED:
        return rule_rate(turns)
    return f"{turns.kept:,} kept, {turns.missed:,} missed, {turns.unknown:,} unknown ({rule_rate(turns)})"


def left_out(problem: TtError) -> str:
    return f"Rules are left out: {problem}. {problem.hint}".rstrip()
