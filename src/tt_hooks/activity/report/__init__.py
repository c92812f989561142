"""One HTML page that needs nothing else: no script, no font, no request."""

from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from importlib.resources import files

from tt_hooks import __version__
from tt_hooks.activity import wording
from tt_hooks.activity.evidence import Usage
from tt_hooks.activity.health import Health
from tt_hooks.activity.report import sections
from tt_hooks.activity.report.chart import activity
from tt_hooks.activity.report.heat_tree import heat_tree
from tt_hooks.activity.report.markup import Content, Html, tag
from tt_hooks.activity.stats import Stats

OPENING = '<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><meta name="generator" content="tt report">'
"""How every report starts, by which an older one is known to be ours to replace."""

_HEAD = Html(
    """<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">"""
)


def render(
    project: str, stats: Stats, labels: Collection[str], health: Sequence[Health], safe: Callable[[str], str]
) -> str:
    """`labels` are the hosts to which `stats` was narrowed, and `safe` takes the home's path out of a text."""
    made = datetime.fromtimestamp(stats.now).astimezone()
    scope = [wording.period(stats), *([f"{', '.join(sorted(labels))} only"] if labels else [])]
    personas = (
        sections.named(stats.personas, stats.now, "No persona is defined."),
        (tag("h3", "Other subagents"), sections.named(stats.other_agents, stats.now, ""))
        if stats.other_agents
        else None,
    )
    body = (
        tag("header", tag("p.brand", "tt report"), tag("h1", project), tag("p", f"Agent activity, {', '.join(scope)}")),
        sections.figures(stats),
        _section("Hook health", sections.hook_health(health, stats, safe)),
        _section("Activity", activity(stats)),
        _section("Hosts", sections.hosts(stats)),
        _section("Heat", heat_tree(stats)),
        tag(
            "div.pair",
            _section("Unread docs", sections.unread_docs(stats)),
            _section("Personas", personas),
            _section("Skills", sections.named(stats.skills, stats.now, _nothing(stats, "skill", "No skill was used."))),
            _section("Learnings", sections.named(stats.learnings, stats.now, "None is saved.", "never delivered")),
        ),
        tag("footer", f"Made on {made:%Y-%m-%d at %H:%M %Z} by tt {__version__}. Ages are counted from then."),
    )
    style = Html(files(__name__).joinpath("style.css").read_text(encoding="utf-8"))
    head = f"{_HEAD}{tag('title', f'{project}: tt report')}{tag('style', style)}"
    return f"{OPENING}\n{head}</head>\n{tag('body', tag('main', body))}</html>\n"


def _nothing(stats: Stats, kind: str, claim: str) -> str:
    """Makes the claim only if some session could have shown otherwise."""
    silences = {Usage.UNUSED: claim, Usage.CAPTURE_DISABLED: "Not known: capture-disabled in every session."}
    return silences.get(stats.capture[kind].silence, "Nothing was recorded.")


def _section(title: str, content: Content) -> Html:
    return tag("section", tag("h2", title), content, id=title.lower().replace(" ", "-"))
