"""Which instructions Copilot CLI loads: its own, and those written for other hosts."""

from pathlib import Path

from tt_hooks.findings import Id
from tt_hooks.hosts.instructions.imports import FENCE, PUNCTUATION, SPAN, TILDES, Syntax
from tt_hooks.hosts.instructions.model import When, below
from tt_hooks.hosts.instructions.reader import PERSONAL, InstructionReader, files_below
from tt_hooks.hosts.instructions.scopes import matches, scope_of

_OWN = "copilot-instructions.md"
_IMPORTING = (f".github/{_OWN}", "AGENTS.md", "CLAUDE.md")
_ONLY_ON_A_TOUCH = ".claude/CLAUDE.md"
_WITHOUT_IMPORTS = "GEMINI.md"
_OWN_RULES, _CLAUDE_RULES = ".github/instructions", ".claude/rules"
_SUFFIX = ".instructions.md"


class CopilotInstructions(InstructionReader):
    syntax = Syntax(r"(?<![^\s(])@(\S+)", (FENCE, TILDES, SPAN), 10, PUNCTUATION)

    def find(self) -> None:
        if not self.view.is_shared:
            self.add(self.host.folder / _OWN, When.START, PERSONAL)
            self._add_own_rules(self.host.folder / "instructions", self.root)
        names = (*_IMPORTING, _WITHOUT_IMPORTS, _OWN_RULES, _CLAUDE_RULES)
        for folder in (*self.folders, *self.nested_folders((*names, _ONLY_ON_A_TOUCH))):
            for name in _IMPORTING:
                self.add_in(folder, folder / name)
            self.add_in(folder, folder / _WITHOUT_IMPORTS, imports=False)
            if folder not in self.folders:
                self.add_in(folder, folder / _ONLY_ON_A_TOUCH)
            self._add_own_rules(folder / _OWN_RULES, folder)
            for rule in files_below(folder / _CLAUDE_RULES):
                if rule.suffix == ".md":
                    self._add_rule(rule, folder, "paths")

    def answers_for(self, file: Path) -> bool:
        return file.is_relative_to(self.host.folder) or ".github" in Path(self.name(file)).parts

    def _add_own_rules(self, rules: Path, folder: Path) -> None:
        for rule in files_below(rules):
            if rule.name.endswith(_SUFFIX):
                self._add_rule(rule, folder, "applyTo")
            elif self.exists(rule) and scope_of(rule, "applyTo").patterns:
                self.hide(rule, f"a rule's name must end in {_SUFFIX}", "Rename it.")
            else:
                self.skip(rule, f"a rule's name must end in {_SUFFIX}")

    def _add_rule(self, rule: Path, folder: Path, key: str) -> None:
        if not self.exists(rule):
            return
        scope = scope_of(rule, key)
        if scope.mistake:
            message = f"Copilot CLI loads this rule for every file: {scope.mistake}."
            self.warn(Id.INSTRUCTIONS_SCOPE, rule, message, scope.advice, scope.line)
        if not scope.patterns or {"**", "**/*"} & set(scope.patterns):
            if folder in self.folders:
                self.add(rule, When.START, scope.mistake or "a rule for every file", imports=False)
            else:
                self.add_in(folder, rule, imports=False)
        elif folder == self.root:
            reason = f"with a file that matches {', '.join(scope.patterns)}"
            self.add(rule, When.TOUCH, reason, lambda file: self._selects(scope.patterns, file), imports=False)
        else:
            self.skip(rule, "a rule with patterns is applied only from the project's root", below(folder))

    def _selects(self, patterns: tuple[str, ...], file: Path) -> bool:
        live = (pattern.removeprefix("./") for pattern in patterns if not pattern.startswith("/"))
        return any(matches(pattern, self.name(file)) for pattern in live)
