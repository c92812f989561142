"""One HTML page that needs nothing else: no script, no font, no request."""

import errno
import os
import tempfile
from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from importlib.resources import files
from pathlib import Path

from tt_hooks import __version__
from tt_hooks.activity import wording
from tt_hooks.activity.folders import INDEX, private_folder, report_file
from tt_hooks.activity.report import sections
from tt_hooks.activity.report.charts import activity, heat_tree
from tt_hooks.activity.report.failures import FailingHook, hook_failures
from tt_hooks.activity.report.markup import Content, Html, tag
from tt_hooks.activity.report.rules import rules
from tt_hooks.activity.stats import Stats, UseStatus
from tt_hooks.changes.plan import require_inside
from tt_hooks.changes.privileges import hand_over, refuse_root_at
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.findings import Health
from tt_hooks.platform.pipes import open_without_waiting
from tt_hooks.runtime import system
from tt_hooks.runtime.storage import Replacement

_OPENING = '<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><meta name="generator" content="tt report">'
"""How every report starts, by which an older one is known to be ours to replace."""

_HEAD = Html(
    """<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">"""
)


def render(
    project: str,
    stats: Stats,
    labels: Collection[str],
    health: Sequence[Health],
    safe: Callable[[str], str],
    failing: Sequence[FailingHook] = (),
    notes: Sequence[str] = (),
) -> str:
    """`labels` are the hosts to which `stats` was narrowed, and `safe` takes the home's path out of a text.

    `notes` say what the hosts' records of failures leave out.
    """
    made = datetime.fromtimestamp(stats.now).astimezone()
    scope = [wording.period(stats), *([f"{', '.join(sorted(labels))} only"] if labels else [])]
    personas = [sections.named(stats.personas, stats.now, "No persona is defined.")]
    if stats.other_agents:
        personas += [tag("h3", "Other subagents"), sections.named(stats.other_agents, stats.now, "")]
    body = (
        tag("header", tag("p.brand", "tt report"), tag("h1", project), tag("p", f"Agent activity, {', '.join(scope)}")),
        sections.figures(stats),
        _section("Hook health", sections.hook_health(health, stats, safe)),
        _section("Hook failures", hook_failures(failing, notes, stats.now, safe)),
        _section("Activity", activity(stats)),
        _section("Hosts", sections.hosts(stats)),
        _section("Rules", rules(stats, safe)) if stats.rules or stats.rule_problems else None,
        _section("Heat", heat_tree(stats)),
        tag(
            "div.pair",
            _section("Unread docs", sections.unread_docs(stats)),
            _section("Personas", personas),
            _section(
                "Skills", sections.named(stats.skills, stats.now, _empty_text(stats, "skill", "No skill was used."))
            ),
            _section("Learnings", sections.named(stats.learnings, stats.now, "None is saved.", "never delivered")),
        ),
        tag("footer", f"Made on {made:%Y-%m-%d at %H:%M %Z} by tt {__version__}. Ages are counted from then."),
    )
    style = Html(files(__name__).joinpath("style.css").read_text(encoding="utf-8"))
    head = f"{_HEAD}{tag('title', f'{project}: tt report')}{tag('style', style)}"
    return f"{_OPENING}\n{head}</head>\n{tag('body', tag('main', body))}</html>\n"


def save(environment: Environment, page: bytes, output: Path | None) -> Path:
    """Returns where it went: to `output`, or else to a private file."""
    if output:
        _refuse_links_of_project(environment.root, output.absolute())
    try:
        return _save_as(output.absolute(), page) if output else _save_privately(environment, page)
    except OSError as error:
        reason = f"the report cannot be written ({error.strerror})"
        raise TtError(reason, file=output, hint="Choose another place with --output.") from None


def _refuse_links_of_project(project: Path, file: Path) -> None:
    """A clone's links are a stranger's. Others, such as /dev/stdout, are the user's to write through."""
    for path in (file, *file.parents):
        if system.is_link(str(path)) and Path(os.path.realpath(path.parent)).is_relative_to(project):
            if path == file:
                raise TtError("it is a link, so it was left alone", file=file, hint="Choose another name.")
            require_inside(project, file)


def _save_as(file: Path, page: bytes) -> Path:
    is_new = not os.path.lexists(file)
    if is_new:
        refuse_root_at(file)
    if file.is_file() and system.read(str(file), len(_OPENING)) not in (b"", _OPENING.encode()):
        raise TtError("it is not one of tt's reports, so it was left alone", file=file, hint="Choose another name.")
    try:
        # A named pipe that nobody reads would hold up a plain open for ever.
        with open(file, "wb", opener=open_without_waiting) as report:
            report.write(page)
    except OSError as error:
        if error.errno == errno.ENXIO:
            raise TtError("nothing is reading from it", file=file, hint="Name a file, or - for stdout.") from None
        raise
    if is_new:
        hand_over(file)
    return file


def _save_privately(environment: Environment, page: bytes) -> Path:
    file = report_file(environment.data_folder, environment.project.key)
    try:
        private_folder(environment.data_folder, INDEX)
        with Replacement(str(file)) as draft:
            draft.write(page)
    except OSError:
        # An agent's sandbox leaves only the project and the temporary folder writable.
        descriptor, name = tempfile.mkstemp(prefix="tt-report-", suffix=".html")
        with os.fdopen(descriptor, "wb") as temporary:
            temporary.write(page)
        return Path(name)
    return file


def _empty_text(stats: Stats, kind: str, claim: str) -> str:
    """Makes the claim only if some session could have shown otherwise."""
    texts = {UseStatus.UNUSED: claim, UseStatus.CAPTURE_DISABLED: "Not known: capture-disabled in every session."}
    return texts.get(stats.capture[kind].without_events, "Nothing was recorded.")


def _section(title: str, content: Content) -> Html:
    return tag("section", tag("h2", title), content, id=title.lower().replace(" ", "-"))
