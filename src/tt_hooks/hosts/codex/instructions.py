"""Which instructions Codex loads: one file from each folder between the root and the start, within one budget."""

from pathlib import Path

from tt_hooks.findings import Id
from tt_hooks.hosts.instructions.model import Load, When, below, everything
from tt_hooks.hosts.instructions.reader import PERSONAL, InstructionReader, texts_in
from tt_hooks.runtime.hosts.codex import CodexAdapter

DEFAULT_BUDGET = 32 * 1024

_NAMES = CodexAdapter.NESTED_INSTRUCTIONS
_SHORTEN = "Shorten the files, or raise `project_doc_max_bytes` in .codex/config.toml."


class CodexInstructions(InstructionReader):
    def find(self) -> None:
        self._names = (*_NAMES, *texts_in(self.setting("project_doc_fallback_filenames")))
        chosen = self.setting("project_doc_max_bytes")
        self._budget = chosen if isinstance(chosen, int) else DEFAULT_BUDGET
        if not self.view.is_shared:
            self._add_personal()
        nested = self.nested_folders(self._names)
        if self._is_distrusted():
            for path in (folder / name for folder in (*self.folders, *nested) for name in self._names):
                self.skip(path, "the project is marked untrusted", below(path.parent))
            return
        for folder in self.folders:
            if file := self._choose(folder):
                self._add_at_start(file, folder)
        for folder in nested:
            if file := self._choose(folder):
                self._add_nested(file, folder)

    def _is_distrusted(self) -> bool:
        folders = (self.start, self.root, self.host.environment.project.main)
        levels = (self.setting("projects", str(folder), "trust_level") for folder in folders)
        return next(filter(None, levels), None) == "untrusted"

    def _add_personal(self) -> None:
        files = [self.host.folder / name for name in _NAMES]
        chosen = next((file for file in files if self.has_text(file)), None)
        if chosen:
            self.add(chosen, When.START, PERSONAL)
        for file in files:
            self.skip(file, f"{_NAMES[0]} takes its place" if self.has_text(file) else "empty")

    def _candidates(self, folder: Path) -> list[Path]:
        return [folder / name for name in self._names if self.exists(folder / name)]

    def _choose(self, folder: Path) -> Path | None:
        files = self._candidates(folder)
        covers = everything if folder in self.folders else below(folder)
        for file in files[1:]:
            if self.has_text(files[0]):
                self.skip(file, f"{files[0].name} takes its place", covers)
            else:
                self.hide(file, f"an empty {files[0].name} takes its place", f"Remove {self.name(files[0])}.", covers)
        return files[0] if files and self.is_legible(files[0], covers) else None

    def _add_at_start(self, file: Path, folder: Path) -> None:
        line = self._check_size(file, folder)
        if self._room_in(folder) <= 0:
            self.skip(file, f"nothing is left of the {self._budget:,} bytes for the project's files")
            return
        reason = f"the project's files share {self._budget:,} bytes" if line else self.place(folder)
        self.keep(load := Load(file, When.START, reason, self.size(file), everything, line))
        self.follow(load)

    def _add_nested(self, file: Path, folder: Path) -> None:
        self._check_size(file, folder)
        if self.view.nested_by_tt and file.name in _NAMES and not self.is_outside(file):
            self.add(file, When.TOUCH, f"from tt's hook, with a file in {self.name(folder)}/", below(folder))
        else:
            self.skip(file, f"only for a session that starts in {self.name(folder)}/", below(folder))

    def _room_in(self, folder: Path) -> int:
        above = (self._candidates(up) for up in folder.parents if up.is_relative_to(self.root))
        return self._budget - sum(self.size(files[0]) for files in above if files and self.has_text(files[0]))

    def _check_size(self, file: Path, folder: Path) -> int | None:
        """The line at which a session in this folder loses the rest."""
        room, content = max(self._room_in(folder), 0), self.content(file)
        if not content[room:].strip():
            return None
        line = content.count(b"\n", 0, room + 1) + 1
        # A budget of nothing is how a user switches the project's files off.
        if self._budget:
            where = "" if folder in self.folders else f"Started in {self.name(folder)}/, "
            lost = f"from line {line:,} on" if room else "at all"
            message = (
                f"{where}Codex does not get {self.name(file)} {lost}: the project's files share {self._budget:,} bytes,"
                f" and {self.size(file) - self._room_in(folder):,} more would be needed."
            )
            self.warn(Id.INSTRUCTIONS_CUT, file, message, _SHORTEN, line)
        return line
