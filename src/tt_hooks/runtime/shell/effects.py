"""What a script did to files, and what passes between its commands."""

from .. import paths, system
from ..jsontext import Fields
from .nodes import UNKNOWN

MAX_EVENTS = 500
MAX_STEPS = 50_000

_REMOVERS = frozenset(("rm", "mv", "rmdir", "unlink", "stash", "checkout", "switch", "remove-item", "move-item"))

# True is success, False failure, and None means that only running the command would tell.
Status = bool | None


class Input:
    """A command's standard input: a file, or text from a pipe or a here-document."""

    def __init__(self, text: str = UNKNOWN, file: str = "") -> None:
        self.text, self.file = text, file


class Result:
    def __init__(self, status: Status = None, output: str = UNKNOWN) -> None:
        self.status, self.output = status, output


class Effects:
    """Collects events. Past the limits on events and on work, it raises OverflowError."""

    def __init__(self, script: str) -> None:
        self.events: list[Fields] = []
        # The hook runs afterwards. If the script removes files, one that is missing now may have been there then.
        self._removes_files = not _REMOVERS.isdisjoint(script.lower().replace(";", " ").split())
        self._steps = 0

    def spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise OverflowError

    def missing(self, path: str) -> Status:
        """The status of a command that needs a path which does not exist."""
        return None if self._removes_files or UNKNOWN in path else False

    def read(self, names: list[str], folder: str, stdin: Input | None = None) -> Status:
        """Records the files that a command takes as input, and returns whether it could open them all."""
        files = [paths.absolute(name, folder) for name in names if name != "-"]
        if stdin and stdin.file and (not names or "-" in names):
            files.append(stdin.file)
        status: Status = True
        for path in files:
            self.spend(5)
            if system.is_file(path):
                self._add("read", path)
            elif status is not False:
                status = None if system.exists(path) else self.missing(path)
        return status

    def search(self, names: list[str], folder: str) -> None:
        """Records one search, of the nearest path that holds all the places named."""
        self.spend(5 * len(names))
        places = [paths.absolute(name, folder) for name in names]
        lineages = [paths.lineage(paths.normal(path)) for path in places if system.exists(path)]
        for candidate in lineages[0] if lineages else ():
            if all(candidate in lineage for lineage in lineages):
                self._add("search", candidate)
                break

    def edit(self, names: list[str], folder: str) -> None:
        for name in names:
            if UNKNOWN not in (path := paths.absolute(name, folder)):
                self._add("edit", path)

    def _add(self, kind: str, path: str) -> None:
        if len(self.events) >= MAX_EVENTS:
            raise OverflowError
        self.events.append({"kind": kind, "path": path})
