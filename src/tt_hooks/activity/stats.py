"""Sets what was recorded beside what the project offers."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from tt_hooks.activity.catalog import ProjectCatalog
from tt_hooks.activity.evidence import Capture, Evidence, Usage
from tt_hooks.activity.heat import heat_of
from tt_hooks.activity.index.summary import Summary
from tt_hooks.activity.tally import SessionSource, Use
from tt_hooks.hosts.instructions import Definition
from tt_hooks.runtime.switches import CAPTURE_KINDS

OUTCOMES = ("pass", "fail", "unknown")


@dataclass(frozen=True)
class FileStats:
    path: str
    reads: int = 0
    edits: int = 0
    searches: int = 0
    last_used: float | None = None
    heat: float = 0
    is_doc: bool = False
    usage: Usage = Usage.USED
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
    usage: Usage = Usage.USED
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

    @property
    def events(self) -> int:
        return sum(self.days.values())

    @property
    def sessions(self) -> int:
        return sum(host.sessions for host in self.hosts)

    def docs(self, *usages: Usage) -> list[FileStats]:
        return [file for file in self.files if file.is_doc and file.usage in usages]

    @property
    def doc_coverage(self) -> float | None:
        """The share of docs that were read. None unless some session would have seen a read."""
        judged = self.docs(Usage.USED, Usage.UNUSED)
        return len(self.docs(Usage.USED)) / len(judged) if judged and self.capture["read"].sessions_on else None


def compute(
    summary: Summary, catalog: ProjectCatalog, off_now: Collection[str], now: float, since: float | None
) -> Stats:
    evidence = Evidence(summary.cohorts, off_now)
    labels = sorted({cohort.host for cohort in summary.cohorts})
    capture = {kind: evidence.capture(kind, labels) for kind in CAPTURE_KINDS}
    uses: defaultdict[str, defaultdict[str, Use]] = defaultdict(lambda: defaultdict(Use))
    for (_, kind, subject), use in summary.uses.items():
        if subject:
            uses[kind][subject].add(use.count, use.last, use.weight)
    had_hooks = any(cohort.origin is SessionSource.HOOKS for cohort in summary.cohorts)
    agents = _named(uses["agent"], catalog.personas, "agent", evidence)
    hosts = (_host(summary.of_hosts([label]), label, evidence) for label in labels)
    return Stats(
        now,
        since,
        sorted(hosts, key=lambda host: -host.kinds.total()),
        _files(uses, catalog, capture["read"].silence, now),
        capture,
        [agent for agent in agents if agent.file],
        [agent for agent in agents if not agent.file],
        _named(uses["skill"], catalog.skills, "skill", evidence),
        _learnings(uses["learning"], catalog.learnings, Usage.UNUSED if had_hooks else Usage.NO_DATA),
        summary.days,
    )


def _host(summary: Summary, label: str, evidence: Evidence) -> HostStats:
    kinds: Counter[str] = Counter()
    outcomes: Counter[str] = Counter()
    for (_, kind, subject), use in summary.uses.items():
        kinds[kind] += use.count
        if kind == "command":
            outcomes[subject if subject in OUTCOMES else "unknown"] += use.count
    return HostStats(
        label,
        sum(cohort.sessions for cohort in summary.cohorts),
        sum(cohort.sessions for cohort in summary.cohorts if cohort.origin is SessionSource.IMPORT),
        max((cohort.last for cohort in summary.cohorts if cohort.origin is not SessionSource.IMPORT), default=None),
        kinds,
        outcomes,
        {kind: evidence.capture(kind, [label]) for kind in CAPTURE_KINDS},
    )


def _files(
    uses: Mapping[str, Mapping[str, Use]], catalog: ProjectCatalog, silence: Usage, now: float
) -> list[FileStats]:
    files, never = [], Use()
    # A search often names a folder, so it alone does not make a path a file.
    for path in {*uses["read"], *uses["edit"], *catalog.docs}:
        read, edit, search = (uses[kind].get(path, never) for kind in ("read", "edit", "search"))
        usage = Usage.ALWAYS_LOADED if path in catalog.always_loaded else Usage.USED if read.count else silence
        last, heat = max(read.last, edit.last) or None, heat_of(read.weight, now)
        files.append(FileStats(path, read.count, edit.count, search.count, last, heat, path in catalog.docs, usage))
    return sorted(files, key=lambda file: (-file.heat, -file.edits, file.path))


def _named(uses: Mapping[str, Use], defined: list[Definition], kind: str, evidence: Evidence) -> list[NamedStats]:
    files = {definition.name: definition.file for definition in defined}
    entries = [NamedStats(name, use.count, use.last, file=files.get(name)) for name, use in uses.items()]
    for name in files.keys() - uses.keys():
        labels = {label for definition in defined if definition.name == name for label in definition.labels}
        entries.append(NamedStats(name, 0, None, evidence.capture(kind, labels).silence, files[name]))
    return _most_used_first(entries)


def _learnings(uses: Mapping[str, Use], titles: Mapping[str, str], silence: Usage) -> list[NamedStats]:
    entries = [NamedStats(id, use.count, use.last, title=titles.get(id)) for id, use in uses.items()]
    entries += (NamedStats(id, 0, None, silence, title=title) for id, title in titles.items() if id not in uses)
    return _most_used_first(entries)


def _most_used_first(entries: Iterable[NamedStats]) -> list[NamedStats]:
    return sorted(entries, key=lambda entry: (-entry.uses, entry.name))
