"""What the hosts' rules for instructions share: reading files, following imports and keeping the result."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tt_hooks.documents import dig
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.instructions.imports import PROSE, Syntax, is_document, mentions
from tt_hooks.hosts.instructions.model import Coverage, Given, Load, View, When, below, everything
from tt_hooks.hosts.model import LoadedHooks, Scope, Source
from tt_hooks.runtime import system
from tt_hooks.runtime.text import decode, encoding_of

READ_LIMIT = 4 << 20
PERSONAL = "your own, for every project"

_MOST_MENTIONS = 1000
_LONGEST_LINK = 256
_MOST_FOLDERS = 500


class InstructionReader(ABC):
    """One host's rules, applied once. A subclass finds the files and says of each when it loads."""

    syntax: Syntax | None = None
    """None for a host without imports."""

    def __init__(self, host: Host, loaded: LoadedHooks, view: View) -> None:
        self.host, self.loaded, self.view = host, loaded, view
        self.root, self.folders = host.environment.root, host.environment.folders_from_root
        self.start = self.folders[-1]
        self._loads: dict[Path, Load] = {}
        self._faults: list[tuple[Finding, Path | None]] = []
        self._followed: set[tuple[Path, When, int, Coverage]] = set()
        self._mentions_left = _MOST_MENTIONS

    @abstractmethod
    def find(self) -> None:
        """Calls `add` or `skip` for each file."""

    def refusal(self, target: Path, origin: Load) -> tuple[str, str] | None:
        """Why the host would not follow an import of a file that exists, and what to do about it."""
        top = self.root if origin.path.is_relative_to(self.root) else self.host.folder
        if real(target).is_relative_to(real(top)):
            return None
        return f"it is outside {top}", "Move the file there."

    def answers_for(self, file: Path) -> bool:
        """Whether the file was evidently written for this host."""
        return True

    def read(self) -> Given:
        self.find()
        self._check_links()
        arriving = {real(load.path): load for load in self._loads.values() if load.when is not When.NEVER}
        loads = {path: self._through_link(load, arriving.get(real(path))) for path, load in self._loads.items()}
        for target, link in arriving.items():
            if target not in loads and target.is_relative_to(self.root):
                loads[target] = link._replace(path=target, reason=f"{self.name(link.path)} links to it")
        faults = (found for found, lost in self._faults if lost is None or real(lost) not in arriving)
        return Given(sorted(loads.values(), key=lambda load: load.when.rank), list(dict.fromkeys(faults)))

    def _through_link(self, load: Load, twin: Load | None) -> Load:
        if load.when is When.NEVER and twin:
            return twin._replace(path=load.path, reason=f"the same file as {self.name(twin.path)}")
        return load

    def add(
        self, path: Path, when: When, reason: str, covers: Coverage = everything, *, imports: bool = True
    ) -> Load | None:
        """Records that the file loads, if it exists, and then its imports."""
        load = self._add_alone(Load(path, when, reason, 0, covers))
        if load and imports:
            self.follow(load)
        return load

    def add_in(self, folder: Path, path: Path, *, imports: bool = True) -> Load | None:
        """For a folder's own file: it loads at the start if the session starts there or below, else on a touch."""
        if self.start.is_relative_to(folder):
            return self.add(path, When.START, self.place(folder), imports=imports)
        return self.add(path, When.TOUCH, f"with a file in {self.name(folder)}/", below(folder), imports=imports)

    def skip(self, path: Path, reason: str, covers: Coverage = everything) -> None:
        if self.exists(path):
            self.keep(Load(path, When.NEVER, reason, self.size(path), covers))

    def keep(self, load: Load) -> None:
        """Of several ways to one file, the soonest counts."""
        known = self._loads.get(load.path)
        if known is None or load.when.rank < known.when.rank:
            self._loads[load.path] = load
        elif load.when is known.when is When.TOUCH:
            self._loads[load.path] = known._replace(covers=lambda file: known.covers(file) or load.covers(file))

    def warn(
        self, id: Id, file: Path, message: str, advice: str, line: int | None = None, lost: Path | None = None
    ) -> None:
        """The warning is dropped if `lost` arrives in another way."""
        if self.answers_for(file):
            self._faults.append((Finding(id, Status.WARN, message, Fix(advice), self.host.name, file, line or 1), lost))

    def hide(self, path: Path, reason: str, advice: str, covers: Coverage = everything) -> None:
        """Skips a file that was meant to arrive."""
        self.skip(path, reason, covers)
        if self.exists(path) and self.size(path):
            message = f"{self.host.title} never gets {self.name(path)}: {reason}."
            self.warn(Id.INSTRUCTIONS_HIDDEN, path, message, advice, lost=path)

    def is_legible(self, path: Path, covers: Coverage = everything) -> bool:
        head = self.content(path, _LONGEST_LINK)
        if self.size(path) and not head:
            self.hide(path, "it cannot be read", "Check its owner and permissions.", covers)
        elif encoding_of(head) != "utf-8":
            self.hide(path, "it is saved as UTF-16, which arrives as noise", "Save it as UTF-8.", covers)
        elif self._is_flattened_link(path, head.decode(errors="replace")):
            advice = "Let git make links (core.symlinks), or put the text or an import in its place."
            self.hide(path, "it is a link that was checked out as its target's name", advice, covers)
        else:
            return True
        return False

    def _is_flattened_link(self, path: Path, text: str) -> bool:
        return is_document(text) and text.isprintable() and self.exists(path.parent / text)

    def _check_links(self) -> None:
        for path in (folder / name for folder in self.folders for name in self.host.instructions.standing):
            if os.path.islink(path) and not (os.path.exists(path) or self.exists(path) or self.is_outside(path)):
                self.keep(Load(path, When.NEVER, "a link to a file that does not exist", 0, everything))
                message = f"{self.host.title} never gets {self.name(path)}: it is a link to a file that does not exist."
                self.warn(Id.INSTRUCTIONS_HIDDEN, path, message, "Restore the target or remove the link.")

    def _add_alone(self, load: Load) -> Load | None:
        if not self.exists(load.path) or not self.accepts(load) or not self.is_legible(load.path, load.covers):
            return None
        self.keep(load := load._replace(size=self.size(load.path)))
        return load

    def accepts(self, load: Load) -> bool:
        """A host that leaves a file out however it is reached skips it here."""
        return True

    def follow(self, origin: Load) -> None:
        level = [origin]
        for hop in range(self.syntax.hops + 1 if self.syntax else 1):
            level = [load for parent in level for load in self._imports_of(parent, origin, hop)]

    def _imports_of(self, parent: Load, origin: Load, hop: int) -> list[Load]:
        visit = (parent.path, origin.when, hop, origin.covers)
        if visit in self._followed or self._mentions_left < 0:
            return []
        self._followed.add(visit)
        text = decode(self.content(parent.path))[0]
        taken = mentions(text, self.syntax, _MOST_MENTIONS + 1) if self.syntax else {}
        loads = []
        for name, line in (mentions(text, PROSE, _MOST_MENTIONS + 1) | taken).items():
            self._mentions_left -= 1
            if self._mentions_left < 0:
                message = f"Imports past the first {_MOST_MENTIONS:,} were not checked."
                self._faults.append((Finding(Id.INSTRUCTIONS_IMPORT, Status.SKIP, message, host=self.host.name), None))
                break
            target = self._resolve(name, parent.path)
            if not self.exists(target):
                self._check_missing(name, target, parent, line)
            elif refusal := self._obstacle(name in taken, hop) or self.refusal(target, origin):
                if is_document(name) or name in taken:
                    self._lose_import(name, target, parent, line, *refusal)
            else:
                reason = f"imported by {self.name(parent.path)}"
                loads.append(self._add_alone(Load(target, origin.when, reason, 0, origin.covers)))
        return [load for load in loads if load]

    def _obstacle(self, is_taken: bool, hop: int) -> tuple[str, str] | None:
        if not self.syntax:
            return "it follows no imports", "Put the text here, or drop the @ and say when to read that file."
        if not is_taken:
            return "it does not take this spelling for an import", "Put the import on a line of its own."
        if hop == self.syntax.hops:
            return f"it follows only {hop} imports in a row", "Import the file from higher up."
        return None

    def _lose_import(self, name: str, target: Path, parent: Load, line: int, why: str, advice: str) -> None:
        self.skip(target, f"named in {self.name(parent.path)}, but {why}", parent.covers)
        message = f"{self.host.title} does not load @{name}: {why}."
        self.warn(Id.INSTRUCTIONS_IMPORT, parent.path, message, advice, line, lost=target)

    def _check_missing(self, name: str, target: Path, parent: Load, line: int) -> None:
        # A shared file may offer a place for instructions that only some people have.
        is_optional = ".local." in name or (parent.path.is_relative_to(self.root) and self.is_outside(target))
        if self.syntax and is_document(name) and not is_optional:
            message = f"{self.host.title} does not load @{name}: there is no {self.name(target)}."
            advice = "Correct the path, which starts from this file's folder."
            self.warn(Id.INSTRUCTIONS_IMPORT, parent.path, message, advice, line)

    def _resolve(self, name: str, parent: Path) -> Path:
        path = self.host.environment.home / name[2:] if name.startswith("~/") else real(parent).parent / name
        return Path(os.path.normpath(path))

    def exists(self, path: Path) -> bool:
        if not (os.path.isfile(path) or (self.view.planned and real(path) in self.view.planned)):
            return False
        return not (self.view.is_shared and self.is_outside(path))

    def is_outside(self, path: Path) -> bool:
        return not real(path).is_relative_to(self.root)

    def content(self, path: Path, limit: int = READ_LIMIT) -> bytes:
        if not self.exists(path):
            return b""
        return self.view.planned.get(real(path), b"")[:limit] or system.read(str(path), limit)

    def size(self, path: Path) -> int:
        return len(self.view.planned.get(real(path), b"")) or system.state_of(str(path), follow_links=True)[0]

    def has_text(self, path: Path) -> bool:
        return bool(self.content(path).strip())

    def nested_folders(self, names: Iterable[str]) -> list[Path]:
        """The project's folders that hold one of these files or folders, less those from the root to the start."""
        found: set[Path] = set()
        marks = [f"/{name}/" for name in names]
        for file in self.view.files:
            text = f"{file.as_posix()}/"
            found.update(Path(text.rpartition(mark)[0]) for mark in marks if mark in text)
        # `.claude/CLAUDE.md` belongs to the folder above.
        folders = (folder for folder in found if folder.is_relative_to(self.root) and folder.name != ".claude")
        return sorted(folder for folder in folders if folder not in self.folders)

    def setting(self, *keys: str) -> Any:
        values = (dig(source.document.data, *keys) for source in reversed(self.settings()))
        return next((value for value in values if value is not None), None)

    def settings(self) -> list[Source]:
        """Those in force, lowest precedence first."""
        is_trusted = self.loaded.project_trusted
        return [source for source in self.loaded.settings if is_trusted or source.scope is not Scope.PROJECT]

    def place(self, folder: Path) -> str:
        if folder == self.root:
            return "in the project's root"
        return "in the starting folder" if folder == self.start else "above the starting folder"

    def name(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else str(path)


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def texts_in(value: Any) -> list[str]:
    """Of a setting that holds one text or a list."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str) and item]


def files_below(folder: Path) -> list[Path]:
    """Through links to folders, each of which is entered once."""
    files: list[Path] = []
    seen: set[Path] = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        if real(Path(parent)) in seen or len(seen) > _MOST_FOLDERS:
            folders.clear()
            continue
        seen.add(real(Path(parent)))
        files += (Path(parent, name) for name in names)
    return sorted(files)
