"""Instructions in folders below the one where a session started, for a host that never loads them."""

from .. import paths, system
from ..text import decode

_MAX_CONFIG_BYTES = 100_000
_LEAST_WORTH_GIVING = 500


def is_on(config: str) -> bool:
    text = decode(system.read(config, _MAX_CONFIG_BYTES))[0]
    if "nested" not in text:
        return False
    from ..toml import scalars

    return (("instructions", "nested"), "true") in scalars(text)


def files_above(touched: list[str], root: str, start: str, names: tuple[str, ...]) -> list[str]:
    """From the root, outermost first. The host itself has loaded those of `start` and above."""
    start = f"{paths.real(start)}/"
    folders = {path[:at] for path in touched for at, sign in enumerate(path) if sign == "/"}
    files = []
    for folder in sorted(folders):
        found = [f"{folder}/{name}" for name in names if system.is_file(f"{root}/{folder}/{name}")]
        if found and not start.startswith(f"{root}/{folder}/") and _stays_inside(root, found[0]):
            files.append(found[0])
    return files


def passage(root: str, files: list[str]) -> tuple[str, list[str]]:
    """The text, and the files that it deals with. Those for which there is no room wait for the next touch."""
    from .wording import REPLY_BUDGET, instructions

    parts: list[str] = []
    given, room = [], REPLY_BUDGET
    for file in files:
        if room < _LEAST_WORTH_GIVING:
            break
        given.append(file)
        # UTF-32 takes four bytes for one.
        if text := decode(system.read(f"{root}/{file}", 4 * REPLY_BUDGET + 4))[0].strip():
            parts.append(instructions(file, text, room))
            room -= len(parts[-1].encode(errors="replace")) + 2
    return "\n\n".join(parts), given


def _stays_inside(root: str, file: str) -> bool:
    """A link must not hand the model a file from elsewhere on the machine."""
    target = paths.real(f"{root}/{file}")
    return target.startswith(f"{root}/") and "/.git/" not in target[len(root) :]
