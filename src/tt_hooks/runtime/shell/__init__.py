"""Works out which files a shell command read, searched or patched, without running it.

`grammar` and `powershell` parse text into the `nodes` of one tree. `walker` follows that tree as a shell would, and
asks `builtins`, `programs` and `cmdlets` what each command does with its arguments.
"""

from .. import paths, system
from ..jsontext import Fields
from .builtins import Shell
from .effects import Effects
from .walker import Walker

MAX_LENGTH = 256 * 1024

_MAX_SUBFOLDERS = 50


def file_events(command: str, folder: str, *, powershell: bool = False, ended_there: bool = False) -> list[Fields]:
    """The `read`, `search` and `edit` events of a command that started in `folder`, or succeeded and ended there."""
    if len(command) > MAX_LENGTH:
        return []
    folder = paths.normal(folder)
    effects = Effects(command)

    def follow(start: str) -> tuple[list[Fields], bool]:
        """The events, and whether the command succeeds and leads from `start` to `folder`."""
        shell, effects.events = Shell(start, powershell), []
        status = Walker(shell, effects).follow(command)
        return effects.events, shell.folder == folder and False not in (status, *shell.moves)

    events, arrives = follow(folder)
    if arrives or not ended_there:
        return events
    outcomes = [found for found, arrives in map(follow, _possible_starts(folder)) if arrives]
    # Of the starts that fit, the right one finds every file. Where several do, keep what they agree on.
    fullest = max(outcomes, key=len, default=events)
    return [event for event in fullest if all(event in other for other in outcomes if len(other) == len(fullest))]


def _possible_starts(end: str) -> list[str]:
    below = [path for name in system.names_in(end) if system.is_folder(path := paths.join(end, name))]
    # For `cd ../..` only the depth matters.
    deeper = [paths.join(end, "/".join("?" * depth)) for depth in (2, 3, 4)]
    return paths.lineage(end)[1:] + below[:_MAX_SUBFOLDERS] + deeper
