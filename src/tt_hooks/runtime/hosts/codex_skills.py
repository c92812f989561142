"""Finds the skills that a Codex prompt calls with `$name`. Any other `$word` is prompt text, which is never kept."""

from .. import paths, system
from ..definitions import SKILL_FILE, declared_name
from ..payload import Payload
from ..project import find_project
from . import codex_state

PROJECT_FOLDERS = (".agents/skills", ".codex/skills")
MAX_SKILLS = 2000

_MAX_MENTIONS = 1000
_MAX_NAME = 100


def mentioned_skills(payload: Payload, folder: str) -> list[str]:
    mentions = [_leading_name(text) for text in payload.text("prompt").split("$", _MAX_MENTIONS)[1:]]
    names = [name for name in dict.fromkeys(mentions) if name]
    installed = _installed(codex_state.home(payload), folder) if names else set()
    return [name for name in names if name in installed]


def _leading_name(text: str) -> str:
    length = 0
    for character in text[:_MAX_NAME]:
        if not (character.isalnum() or character in "-_:"):
            break
        length += 1
    return text[:length].rstrip(":")


def _installed(home: str, folder: str) -> set[str]:
    """The name that each skill gives itself in its front matter, else its folder's."""
    names, room = set(), MAX_SKILLS
    for prefix, skills in _skill_folders(home, folder):
        for skill in system.names_in(skills)[:room]:
            room -= 1
            if system.is_file(file := f"{skills}/{skill}/{SKILL_FILE}"):
                names.add(prefix + (declared_name(file) or skill))
    return names


def _skill_folders(home: str, folder: str) -> list[tuple[str, str]]:
    """Each with the prefix of its skills' names. A repository's come last, so that they cannot crowd out the user's."""
    own = [f"{home}/skills", f"{home}/skills/.system", f"{system.home()}/.agents/skills", "/etc/codex/skills"]
    found = [("", skills) for skills in own]
    for marketplace in _children(f"{home}/plugins/cache"):
        for plugin in system.names_in(marketplace):
            found += [(f"{plugin}:", f"{version}/skills") for version in _children(f"{marketplace}/{plugin}")]
    root = find_project(folder).root
    for parent in paths.lineage(paths.real(folder)):
        found += [("", f"{parent}/{skills}") for skills in PROJECT_FOLDERS]
        if parent == root:
            break
    return found


def _children(folder: str) -> list[str]:
    return [f"{folder}/{name}" for name in system.names_in(folder)]
