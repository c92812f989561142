"""Which instructions Gemini CLI loads."""

from tt_hooks.hosts.instructions.imports import FENCE, SPAN, Syntax
from tt_hooks.hosts.instructions.model import When, below
from tt_hooks.hosts.instructions.reader import PERSONAL, InstructionReader, texts_in

_NAME = "GEMINI.md"


class GeminiInstructions(InstructionReader):
    syntax = Syntax(r"(?<!\S)@([./A-Za-z]\S*)", (FENCE, SPAN), 5)

    def find(self) -> None:
        names = dict.fromkeys([*texts_in(self.setting("context", "fileName")), _NAME])
        for name in () if self.view.is_shared else names:
            self.add(self.host.folder / name, When.START, PERSONAL)
        for folder in (*self.folders, *self.nested_folders(names)):
            for name in names:
                if not self.loaded.project_trusted:
                    self.skip(folder / name, "it does not trust the folder", below(folder))
                elif folder in self.folders or folder.is_relative_to(self.start):
                    self.add_in(folder, folder / name)
                else:
                    self.skip(folder / name, "outside the starting folder", below(folder))
