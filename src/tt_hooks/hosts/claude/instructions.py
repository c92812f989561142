"""Which instructions Claude Code loads."""

from functools import cached_property
from pathlib import Path

from packaging.version import Version

from tt_hooks.documents import DocumentError, dig, read_json
from tt_hooks.findings import Id
from tt_hooks.hosts.instructions.imports import NOT_PROSE, PUNCTUATION, Syntax
from tt_hooks.hosts.instructions.model import Load, When, below, everything
from tt_hooks.hosts.instructions.reader import PERSONAL, InstructionReader, files_below, real, texts_in
from tt_hooks.hosts.instructions.scopes import Scope, matches, scope_of
from tt_hooks.hosts.model import Source
from tt_hooks.runtime.hosts.claude_projects import MAX_BYTES
from tt_hooks.runtime.text import BOM

# Each is the first version on which it was seen.
_SKIPS_BOM_SINCE = Version("2.1.240")
_READS_AGENTS_SINCE = _TRIMS_IMPORTS_SINCE = Version("2.1.358")

_SHARED = ("CLAUDE.md", ".claude/CLAUDE.md")
_LOCAL = "CLAUDE.local.md"
_FALLBACKS = ("AGENTS.md", ".claude/AGENTS.md")
_RULES = ".claude/rules"
_SIZE_LIMIT = 4 << 20


class ClaudeInstructions(InstructionReader):
    def find(self) -> None:
        trailing = PUNCTUATION if self.host.rules_version >= _TRIMS_IMPORTS_SINCE else ""
        self.syntax = Syntax(r"(?<![^\s*])@((?:\\ |[^\s#*])+)", NOT_PROSE, 4, trailing)
        if not self.view.is_shared:
            self._add_personal()
        chain = self.folders if self.view.is_shared else [*reversed(self.root.parents), *self.folders]
        hiding = [file for folder in chain for file in self._own_files(folder) if self.has_text(file)]
        for folder in chain:
            self._add_folder(folder, hiding)
        for folder in self.nested_folders((*_SHARED, _LOCAL, *_FALLBACKS, _RULES)):
            own = self._own_files(folder)
            if folder.is_relative_to(self.start):
                self._add_folder(folder, hiding + [file for file in own if self.has_text(file)])
            else:
                for file in (*own, *(folder / name for name in _FALLBACKS), *files_below(folder / _RULES)):
                    self.skip(file, "outside the starting folder", below(folder))

    def settings(self) -> list[Source]:
        return self.loaded.settings

    def accepts(self, load: Load) -> bool:
        if any(matches(pattern.lstrip("/"), load.path.as_posix().lstrip("/")) for pattern in self._excluded):
            self.skip(load.path, "`claudeMdExcludes` names it", load.covers)
            return False
        if self.size(load.path) > _SIZE_LIMIT:
            self.skip(load.path, "larger than 4 MiB", load.covers)
            message = f"Claude Code leaves out all of {self.name(load.path)}: it is larger than 4 MiB."
            self.warn(Id.INSTRUCTIONS_CUT, load.path, message, "Shorten it.")
            return False
        return True

    def refusal(self, target: Path, origin: Load) -> tuple[str, str] | None:
        if origin.path.is_relative_to(self.host.folder) or real(target).is_relative_to(self.start):
            return None
        if not self.view.is_shared and self._allows_outside_imports:
            return None
        advice = "Allow external imports when Claude Code asks"
        advice += "." if self.is_outside(target) else ", or start it in the project's root."
        return "it is outside the starting folder", advice

    def _add_personal(self) -> None:
        if policy := self.host.policy_folder:
            self.add(policy / "CLAUDE.md", When.START, "managed policy")
        self.add(self.host.folder / "CLAUDE.md", When.START, PERSONAL)
        for rule in files_below(self.host.folder / "rules"):
            self._add_rule(rule, self.start)

    def _own_files(self, folder: Path) -> list[Path]:
        files = [folder / name for name in _SHARED]
        if not self.view.is_shared or folder / _LOCAL in self.view.files:
            files.append(folder / _LOCAL)
        return [file for file in files if file != self.host.folder / "CLAUDE.md"]

    def _add_folder(self, folder: Path, hiding: list[Path]) -> None:
        for file in self._own_files(folder):
            self.add_in(folder, file)
        for name in _FALLBACKS:
            self._add_fallback(folder, folder / name, hiding)
        if folder / _RULES != self.host.folder / "rules":
            for rule in files_below(folder / _RULES):
                self._add_rule(rule, folder)

    def _add_fallback(self, folder: Path, file: Path, hiding: list[Path]) -> None:
        covers = everything if self.start.is_relative_to(folder) else below(folder)
        shared = [other for other in hiding if other.is_relative_to(self.root) and other.name != _LOCAL]
        if self.host.rules_version < _READS_AGENTS_SINCE:
            self.skip(file, "this version reads it only through an import", covers)
        elif not hiding:
            self.add_in(folder, file)
        elif shared or folder not in self.folders:
            self.skip(file, f"{self.name((shared or hiding)[-1])} takes its place", covers)
        else:
            advice = "Put a CLAUDE.md beside it, with the line @AGENTS.md."
            self.hide(file, f"{self.name(hiding[-1])} takes its place", advice)

    def _add_rule(self, rule: Path, folder: Path) -> None:
        if rule.suffix == ".mdc":
            self.hide(rule, "a rule's name must end in .md", "Rename it.")
        if rule.suffix != ".md" or not self.exists(rule):
            return
        scope = self._scope(rule)
        if scope.mistake:
            message = f"Claude Code loads this rule for every file: {scope.mistake}."
            self.warn(Id.INSTRUCTIONS_SCOPE, rule, message, scope.advice, scope.line)
        is_limited = any(pattern != "**" for pattern in scope.patterns)
        if is_limited:
            self._add_scoped(rule, folder, scope)
        elif self.start.is_relative_to(folder):
            self.add(rule, When.START, scope.mistake or "a rule for every file")
        else:
            self.add_in(folder, rule)

    def _scope(self, rule: Path) -> Scope:
        scope = scope_of(rule, "paths")
        if scope.patterns and self.host.rules_version < _SKIPS_BOM_SINCE and self.content(rule, 3) == BOM.encode():
            return Scope((), 1, "a byte order mark hides its front matter", "Save it as UTF-8 without a BOM.")
        return scope

    def _add_scoped(self, rule: Path, folder: Path, scope: Scope) -> None:
        dead = [pattern for pattern in scope.patterns if pattern.startswith("./")]
        live = [pattern for pattern in scope.patterns if pattern not in dead]
        if dead:
            message = f"Claude Code never loads this rule for {dead[0]}: a pattern that starts with ./ matches nothing."
            self.warn(Id.INSTRUCTIONS_SCOPE, rule, message, f"Write {dead[0][2:]}.", scope.line)
        if live:
            reason = f"with a file that matches {', '.join(live)}"
            self.add(rule, When.TOUCH, reason, lambda file: _selects(live, folder, file), imports=False)
        else:
            meant = [pattern[2:] for pattern in dead]
            self.skip(rule, "a pattern that starts with ./ matches nothing", lambda file: _selects(meant, folder, file))
        # What it imports has no `paths` of its own, and so does not wait for a match.
        if self.start.is_relative_to(folder):
            self.follow(Load(rule, When.START, "", 0, everything))
        else:
            self.follow(Load(rule, When.TOUCH, "", 0, below(folder)))

    @cached_property
    def _excluded(self) -> list[str]:
        lists = (dig(source.document.data, "claudeMdExcludes") for source in self.settings())
        return [pattern for found in lists for pattern in texts_in(found) if "/" in pattern]

    @cached_property
    def _allows_outside_imports(self) -> bool:
        environment = self.host.environment
        folder = self.host.folder if environment.variables.get(self.host.folder_variable) else environment.home
        try:
            state = read_json(folder / ".claude.json", MAX_BYTES)
        except DocumentError:
            return False
        project = Path(environment.project.main).as_posix()
        return dig(state and state.data, "projects", project, "hasClaudeMdExternalIncludesApproved") is True


def _selects(patterns: list[str], folder: Path, file: Path) -> bool:
    """As in .gitignore: the last match decides, and nothing takes a file out of a folder that matches."""
    if not file.is_relative_to(folder):
        return False
    parts = file.relative_to(folder).parts
    for depth in range(1, len(parts) + 1):
        path = "/".join(parts[:depth])
        hits = [each for each in patterns if matches(each.lstrip("!").removesuffix("/**").rstrip("/"), path)]
        if hits and not hits[-1].startswith("!"):
            return True
    return False
