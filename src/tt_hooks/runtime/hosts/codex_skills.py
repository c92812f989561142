"""Finds the skills that a Codex prompt calls with `$name`. Any other `$word` is prompt text, which is never kept."""

from .. import paths, system
from ..payload import Payload
from ..project import find_project
from . import codex_state

_MAX_MENTIONS = 1000
_MAX_NAME = 100


def mentioned_skills(payload: Payload) -> list[str]:
    mentions = [_leading_name(text) for text in payload.text("prompt").split("$", _MAX_MENTIONS)[1:]]
    names = [name for name in dict.fromkeys(mentions) if name]
    installed = _installed(payload) if names else set()
    return [name for name in names if name in installed]


def _leading_name(text: str) -> str:
    length = 0
    for character in text[:_MAX_NAME]:
        if not (character.isalnum() or character in "-_:"):
            break
        length += 1
    return text[:length].rstrip(":")


def _installed(payload: Payload) -> set[str]:
    home = codex_state.home(payload)
    shelves = [f"{home}/skills", f"{home}/skills/.system", f"{system.home()}/.agents/skills", "/etc/codex/skills"]
    root = find_project(payload.folder).root
    for folder in paths.lineage(paths.real(payload.folder)):
        shelves += [f"{folder}/.agents/skills", f"{folder}/.codex/skills"]
        if folder == root:
            break
    names = {name for shelf in shelves for name in _skills_in(shelf)}
    for marketplace in _children(f"{home}/plugins/cache"):
        for plugin in system.names_in(marketplace):
            for version in _children(f"{marketplace}/{plugin}"):
                names.update(f"{plugin}:{name}" for name in _skills_in(f"{version}/skills"))
    return names


def _skills_in(shelf: str) -> list[str]:
    """The name that each skill gives itself in its front matter, else its folder's."""
    names = []
    for folder in system.names_in(shelf):
        if text := system.read(f"{shelf}/{folder}/SKILL.md", 4096).decode(errors="replace"):
            declared = text.partition("\n---")[0].partition("\nname:")[2].partition("\n")[0]
            names.append(declared.partition(" #")[0].strip("\"' \t\r") or folder)
    return names


def _children(folder: str) -> list[str]:
    return [f"{folder}/{name}" for name in system.names_in(folder)]
