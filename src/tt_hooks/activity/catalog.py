"""What a project offers its agents: docs, personas, skills and learnings."""

import os
from dataclasses import dataclass, field

from tt_hooks.activity.tally import storable
from tt_hooks.environment import Environment
from tt_hooks.hosts import all_hosts, definitions, present_hosts
from tt_hooks.hosts.definitions import Definition
from tt_hooks.hosts.instructions import at_root, project_files
from tt_hooks.hosts.instructions.documents import documents_in
from tt_hooks.hosts.instructions.model import View, When
from tt_hooks.learnings import titles
from tt_hooks.runtime.paths import composed


@dataclass(frozen=True)
class ProjectCatalog:
    docs: frozenset[str] = frozenset()
    always_loaded: frozenset[str] = frozenset()
    personas: list[Definition] = field(default_factory=list)
    skills: list[Definition] = field(default_factory=list)
    learnings: dict[str, str] = field(default_factory=dict)
    """Titles, by id."""


def read_catalog(environment: Environment) -> ProjectCatalog:
    root, personas = environment.root, definitions.personas(environment)
    paths = [path for path in documents_in(environment) if not definitions.belongs_to_skill(path)]
    there = at_root(environment)
    loaded = project_files(present_hosts(there) or all_hosts(there), View({root / path for path in paths}))
    # No event shows whether a touch brought these in, so they cannot be called unread.
    unseen = loaded[When.TOUCH] - loaded[When.START]
    unseen |= {one.file.relative_to(root).as_posix() for one in personas if one.file.is_relative_to(root)}
    # A read is recorded under a link's target, so the link itself would look unread for ever.
    docs = (path for path in paths if path not in unseen and _is_plain_file(f"{root}/{path}"))
    return ProjectCatalog(
        frozenset(map(_as_recorded, docs)),
        frozenset(map(_as_recorded, loaded[When.START])),
        personas,
        definitions.project_skills(root),
        titles(root),
    )


def _is_plain_file(path: str) -> bool:
    return os.path.isfile(path) and not os.path.islink(path)


def _as_recorded(path: str) -> str:
    return storable(composed(path))
