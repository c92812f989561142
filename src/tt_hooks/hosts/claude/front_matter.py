"""The skills, slash commands and agents that may carry hooks of their own, which count only while they are in use."""

import os
from collections.abc import Iterator
from pathlib import Path

SKILL_FILE = "SKILL.md"


def skills_in(folder: Path) -> Iterator[tuple[Path, str]]:
    """Each file with what people call it. `folder` is a .claude folder or a plugin's root."""
    for file in sorted(folder.glob(f"skills/*/{SKILL_FILE}")):
        yield file, f"skill {file.parent.name}"


def commands_and_agents_in(folder: Path) -> Iterator[tuple[Path, str]]:
    for kind in ("command", "agent"):
        for file in markdown_below(folder / f"{kind}s"):
            yield file, f"{kind} {file.stem}"


def markdown_below(folder: Path) -> Iterator[Path]:
    for parent, _, names in sorted(os.walk(folder)):
        yield from (Path(parent, name) for name in sorted(names) if name.endswith(".md"))
