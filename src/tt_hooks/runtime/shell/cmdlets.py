"""What PowerShell's own commands do with their arguments."""

from . import builtins
from .builtins import Shell
from .effects import Effects, Result
from .nodes import MARK, UNKNOWN
from .patterns import expand
from .powershell import ITEM_SEPARATOR

_LOCATIONS = {"set-location": "cd", "sl": "cd", "chdir": "cd", "cd": "cd"}
_LOCATIONS |= {"push-location": "pushd", "pushd": "pushd", "pop-location": "popd", "get-location": "pwd"}
# Parameters that take a value. Any unambiguous start of a name stands for it, so the usual meaning comes first.
_VALUED = (
    "path", "literalpath", "pspath", "lp", "pattern", "totalcount", "tail", "head", "first", "last", "encoding",
    "readcount", "delimiter", "filter", "include", "exclude", "context", "depth", "stream", "inputobject",
    "erroraction", "ea", "errorvariable", "outvariable", "warningaction",
)  # fmt: skip


class _Parameters:
    """A cmdlet's arguments by name. Those given without a name fill `positions` in order."""

    def __init__(self, words: list[str], *positions: str) -> None:
        self.values: dict[str, str] = {}
        unnamed = []
        pending = words[::-1]
        while pending:
            word = pending.pop()
            if not (word.startswith("-") and word[1:2].isalpha()):
                unnamed.append(word)
                continue
            typed, _, value = word[1:].partition(":")
            name = next((name for name in _VALUED if name.startswith(typed.lower())), None)
            self.values[name or typed.lower()] = value or (pending.pop() if name and pending else "")
        self.values.update(zip([name for name in positions if name not in self.values], unnamed, strict=False))

    def paths(self, folder: str, effects: Effects) -> list[str]:
        """The cmdlet expands wildcards itself, quoted or not, except in a literal path."""
        literal = self._items("literalpath") + self._items("pspath") + self._items("lp")
        return literal or [
            name for item in self._items("path") for name in expand(item.translate(MARK), folder, effects)
        ]

    def _items(self, name: str) -> list[str]:
        return [item for item in self.values.get(name, "").replace("\\", "/").split(ITEM_SEPARATOR) if item]


def run(name: str, words: list[str], shell: Shell, effects: Effects) -> Result | None:
    """Records what one cmdlet does to files. None means that it is not one that we know."""
    folder = shell.folder
    match name:
        case "get-content" | "gc" | "cat" | "type" | "import-csv" | "format-hex":
            return Result(effects.read(_Parameters(words, "path").paths(folder, effects), folder))
        case "select-string" | "sls":
            places = _Parameters(words, "pattern", "path").paths(folder, effects)
            effects.search(places, folder)
            effects.read(places, folder)
            return Result()
        case "get-childitem" | "gci" | "ls" | "dir":
            parameters = _Parameters(words, "path", "filter")
            if any(word.lower().startswith("-rec") for word in words):
                effects.search(parameters.paths(folder, effects) or ["."], folder)
            return Result()
        case "join-path":
            return Result(True, "/".join([word for word in words if not word.startswith("-")]))
        case "write-output":
            return Result(True, ITEM_SEPARATOR.join(words))
        case _ if name in _LOCATIONS:
            # `/d` is how cmd is told to change the drive too.
            places = _Parameters([word for word in words if word != "/d"], "path").paths(folder, effects)
            return builtins.run(_LOCATIONS[name], places or [UNKNOWN], shell, effects)
    return None
