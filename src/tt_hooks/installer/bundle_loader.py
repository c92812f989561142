"""Runs inside a hook, at the head of the bundle: serves the runtime's modules from memory.

Finding and opening twenty files costs more than all the rest of a hook's work.
"""

import marshal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
else:
    ModuleSpec = type(sys.__spec__)


class Bundle:
    def __init__(self, modules: "dict[str, tuple[bool, bytes]]") -> None:
        """`modules` tells for each name whether it is a package, and its marshalled code."""
        self._modules = modules

    def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
        if name not in self._modules:
            return None
        return ModuleSpec(name, self, is_package=self._modules[name][0])  # type: ignore[arg-type]

    def create_module(self, spec: "ModuleSpec") -> None:
        return None

    def exec_module(self, module: "ModuleType") -> None:
        exec(marshal.loads(self._modules[module.__name__][1]), module.__dict__)
