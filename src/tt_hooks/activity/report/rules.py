"""The report's account of the project's rules."""

from collections.abc import Callable

from tt_hooks.activity import wording
from tt_hooks.activity.adherence import RuleStats
from tt_hooks.activity.report.markup import Content, Html, tag
from tt_hooks.activity.stats import Stats


def rules(stats: Stats, safe: Callable[[str], str]) -> Content:
    problems = [tag("p.note", safe(wording.left_out(problem))) for problem in stats.rule_problems]
    return tag("div.cards", (_rule(entry, safe) for entry in stats.rules)), problems


def _rule(entry: RuleStats, safe: Callable[[str], str]) -> Html:
    rows = [tag("div", tag("dt", host), tag("dd", wording.verdicts(turns))) for host, turns in wording.rule_rows(entry)]
    return tag(
        "div", tag("h3", entry.rule.name), tag("dl.facts", rows), tag("p.note", safe(wording.demand(entry.rule)))
    )
