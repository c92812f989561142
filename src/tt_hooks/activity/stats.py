"""Sets what was recorded beside what the project offers. Only what a session could have seen is called unused."""

import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from tt_hooks.activity.adherence import RuleStats, declared_rules, rule_stats
from tt_hooks.activity.catalog import ProjectCatalog, read_catalog
from tt_hooks.activity.index import SessionGroup, Summary
from tt_hooks.activity.tally import SessionSource, Use, heat_of
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.hosts.definitions import Definition
from tt_hooks.runtime.switches import CAPTURE_KINDS, switched_off

OUTCOMES = ("pass", "fail", "unknown")


class UseStatus(str, Enum):
    USED = "used"
    UNUSED = "unused"
    ALWAYS_LOADED = "always-loaded"
    CAPTURE_DISABLED = "capture-disabled"
    NO_DATA = "no-data"


@dataclass(frozen=True)
class Capture:
    """How far one kind of event was captured. A session that had it off for a while counts as off."""

    sessions_on: int
    sessions_off: int
    events: int
    """The events of this kind in the sessions that had it on."""
    is_off_now: bool

    @property
    def without_events(self) -> UseStatus:
        """What it means that something left no event of this kind."""
        if self.sessions_on:
            return UseStatus.UNUSED
        return UseStatus.CAPTURE_DISABLED if self.sessions_off or self.is_off_now else UseStatus.NO_DATA

    @property
    def per_session(self) -> float | None:
        return self.events / self.sessions_on if self.sessions_on else None


@dataclass(frozen=True)
class _Sessions:
    groups: list[SessionGroup]
    off_now: Collection[str]

    def capture(self, kind: str, labels: Collection[str]) -> Capture:
        groups = [group for group in self.groups if group.host in labels and group.origin is not SessionSource.COMMANDS]
        # An imported session does not say what was on, so a kind that none of a host's has is taken to have been off.
        observed = {
            (group.host, group.origin) for group in groups if group.origin is SessionSource.HOOKS or group.counts[kind]
        }
        on = [group for group in groups if kind not in group.off and (group.host, group.origin) in observed]
        sessions_on = sum(group.sessions for group in on)
        sessions_off = sum(group.sessions for group in groups) - sessions_on
        return Capture(sessions_on, sessions_off, sum(group.counts[kind] for group in on), kind in self.off_now)

    def is_off(self, kind: str, labels: Collection[str]) -> bool:
        return self.capture(kind, labels).without_events is UseStatus.CAPTURE_DISABLED


@dataclass(frozen=True)
class FileStats:
    path: str
    reads: int = 0
    edits: int = 0
    searches: int = 0
    last_used: float | None = None
    heat: float = 0
    is_doc: bool = False
    usage: UseStatus = UseStatus.USED
    """Whether it was read."""


@dataclass(frozen=True)
class HostStats:
    label: str
    sessions: int
    imported_sessions: int
    last_event: float | None
    """Of those that tt recorded itself."""
    kinds: Counter[str]
    outcomes: Counter[str]
    capture: dict[str, Capture]

    @property
    def pass_rate(self) -> float | None:
        """Among the commands whose outcome is known."""
        known = self.outcomes["pass"] + self.outcomes["fail"]
        return self.outcomes["pass"] / known if known else None


@dataclass(frozen=True)
class NamedStats:
    """A persona, a skill or a learning."""

    name: str
    uses: int
    last_used: float | None
    usage: UseStatus = UseStatus.USED
    file: Path | None = None
    title: str | None = None


@dataclass(frozen=True)
class Stats:
    now: float
    since: float | None
    hosts: list[HostStats]
    """Busiest first."""
    files: list[FileStats]
    """Hottest first. Docs are here even if nothing touched them."""
    capture: dict[str, Capture]
    personas: list[NamedStats]
    other_agents: list[NamedStats]
    """Subagents that no persona's file defines, such as a host's own."""
    skills: list[NamedStats]
    learnings: list[NamedStats]
    days: Mapping[tuple[int, str], int]
    edits: Mapping[tuple[str, str], int]
    """By host and path."""
    rules: list[RuleStats]
    rule_problems: list[TtError]

    @property
    def events(self) -> int:
        return sum(self.days.values())

    @property
    def sessions(self) -> int:
        return sum(host.sessions for host in self.hosts)

    def docs(self, *usages: UseStatus) -> list[FileStats]:
        return [file for file in self.files if file.is_doc and file.usage in usages]

    @property
    def doc_coverage(self) -> float | None:
        """The share of docs that were read. None unless some session would have seen a read."""
        judged = self.docs(UseStatus.USED, UseStatus.UNUSED)
        return len(self.docs(UseStatus.USED)) / len(judged) if judged and self.capture["read"].sessions_on else None


def compute_stats(environment: Environment, summary: Summary, since: float | None = None) -> Stats:
    catalog, now = read_catalog(environment), time.time()
    sessions = _Sessions(summary.groups, switched_off(str(environment.config_file), "capture"))
    labels = sorted({group.host for group in summary.groups})
    capture = {kind: sessions.capture(kind, labels) for kind in CAPTURE_KINDS}
    uses: defaultdict[str, defaultdict[str, Use]] = defaultdict(lambda: defaultdict(Use))
    for (_, kind, subject), use in summary.uses.items():
        if subject:
            uses[kind][subject].add(use.count, use.last, use.weight)
    agents = _named(uses["agent"], catalog.personas, "agent", sessions)
    hosts = (_host(summary.of_hosts([label]), label, sessions) for label in labels)
    rules, rule_problems = declared_rules(environment)
    hooked = [group for group in summary.groups if group.origin is SessionSource.HOOKS]
    hooked_labels, is_off = sorted({group.host for group in hooked}), _Sessions(hooked, sessions.off_now).is_off
    return Stats(
        now=now,
        since=since,
        hosts=sorted(hosts, key=lambda host: -host.kinds.total()),
        files=_files(uses, catalog, capture["read"].without_events, now),
        capture=capture,
        personas=[agent for agent in agents if agent.file],
        other_agents=[agent for agent in agents if not agent.file],
        skills=_named(uses["skill"], catalog.skills, "skill", sessions),
        learnings=_learnings(uses["learning"], catalog.learnings, UseStatus.UNUSED if hooked else UseStatus.NO_DATA),
        days=summary.days,
        edits={(host, path): use.count for (host, kind, path), use in summary.uses.items() if kind == "edit"},
        rules=[rule_stats(rule, summary.verdicts, hooked_labels, is_off) for rule in rules],
        rule_problems=rule_problems,
    )


def _host(summary: Summary, label: str, sessions: _Sessions) -> HostStats:
    kinds: Counter[str] = Counter()
    outcomes: Counter[str] = Counter()
    for (_, kind, subject), use in summary.uses.items():
        kinds[kind] += use.count
        if kind == "command":
            outcomes[subject if subject in OUTCOMES else "unknown"] += use.count
    imported = [group for group in summary.groups if group.origin is SessionSource.IMPORT]
    return HostStats(
        label=label,
        sessions=sum(group.sessions for group in summary.groups),
        imported_sessions=sum(group.sessions for group in imported),
        last_event=max((group.last for group in summary.groups if group not in imported), default=None),
        kinds=kinds,
        outcomes=outcomes,
        capture={kind: sessions.capture(kind, [label]) for kind in CAPTURE_KINDS},
    )


def _files(
    uses: Mapping[str, Mapping[str, Use]], catalog: ProjectCatalog, without_events: UseStatus, now: float
) -> list[FileStats]:
    files, never = [], Use()
    # A search often names a folder, so it alone does not make a path a file.
    for path in {*uses["read"], *uses["edit"], *catalog.docs}:
        read, edit, search = (uses[kind].get(path, never) for kind in ("read", "edit", "search"))
        usage = UseStatus.USED if read.count else without_events
        file = FileStats(
            path,
            reads=read.count,
            edits=edit.count,
            searches=search.count,
            last_used=max(read.last, edit.last) or None,
            heat=heat_of(read.weight, now),
            is_doc=path in catalog.docs,
            usage=UseStatus.ALWAYS_LOADED if path in catalog.always_loaded else usage,
        )
        files.append(file)
    return sorted(files, key=lambda file: (-file.heat, -file.edits, file.path))


def _named(uses: Mapping[str, Use], defined: list[Definition], kind: str, sessions: _Sessions) -> list[NamedStats]:
    files = {definition.name: definition.file for definition in defined}
    entries = [NamedStats(name, use.count, use.last, file=files.get(name)) for name, use in uses.items()]
    for name in files.keys() - uses.keys():
        labels = {label for definition in defined if definition.name == name for label in definition.labels}
        entries.append(NamedStats(name, 0, None, sessions.capture(kind, labels).without_events, files[name]))
    return _most_used_first(entries)


def _learnings(uses: Mapping[str, Use], titles: Mapping[str, str], without_events: UseStatus) -> list[NamedStats]:
    entries = [NamedStats(id, use.count, use.last, title=titles.get(id)) for id, use in uses.items()]
    entries += (NamedStats(id, 0, None, without_events, title=title) for id, title in titles.items() if id not in uses)
    return _most_used_first(entries)


def _most_used_first(entries: Iterable[NamedStats]) -> list[NamedStats]:
    return sorted(entries, key=lambda entry: (-entry.uses, entry.name))
