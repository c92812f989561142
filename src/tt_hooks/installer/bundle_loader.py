"""Runs inside a hook, at the head of the bundle: serves the runtime's modules from the rest of that file.

Finding and opening twenty files costs more than all the rest of a hook's work, and so does reading unused modules.
"""

import marshal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import BinaryIO
else:
    ModuleSpec = type(sys.__spec__)


class Bundle:
    def __init__(self, file: "BinaryIO", size: int, modules: "dict[str, tuple[bool, int, int]]") -> None:
        """`modules` tells for each name whether it is a package, and the offset and length of its marshalled code."""
        if file.seek(0, 2) != size:
            raise EOFError
        self._file, self._modules = file, modules

    def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
        if name not in self._modules:
            return None
        return ModuleSpec(name, self, is_package=self._modules[name][0])  # type: ignore[arg-type]

    def create_module(self, spec: "ModuleSpec") -> None:
        return None

    def exec_module(self, module: "ModuleType") -> None:
        _, offset, length = self._modules[module.__name__]
        self._file.seek(offset)
        exec(marshal.loads(self._file.read(length)), module.__dict__)
