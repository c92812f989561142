"""What bash 3.2 lacks. macOS has that version as /bin/bash, and as /bin/sh, where it refuses a little more."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from tt_hooks.doctor.analysis.commands.model import Problem
from tt_hooks.environment import Environment
from tt_hooks.findings import Fix, Id
from tt_hooks.platform.shells import Dialect, Shell

if TYPE_CHECKING:
    from tree_sitter import Node

SH, BASH = Path("/bin/sh"), Path("/bin/bash")
MISSING_BUILTINS = frozenset({"mapfile", "readarray", "coproc"})
_INSTEAD = {
    "&>>": "`>>FILE 2>&1`",
    "|&": "`2>&1 |`",
    "<(": "a pipe or a temporary file",
    ">(": "a pipe or a temporary file",
    "[[ -v": '`[ -n "${NAME+set}" ]`',
    "case inside $(...)": "`(PATTERN)` for each pattern",
    "mapfile": "`while read`",
    "readarray": "`while read`",
}
_NEWER_OPERATORS = ("&>>", "|&", ";&", ";;&")
_NEWER_EXPANSION = re.compile(r"\$\{\w+(\[[^\]]*\])?([,^]|@[A-Za-z]\}|:\d+:-\d+\})")
_NEWER_DECLARATION = re.compile(r"(declare|typeset)(?: +-[a-z]+)*? +-[a-z]*?([Aglnu])")


def is_system_of(environment: Environment) -> bool:
    return environment.platform.pick(linux=False, macos=True, windows=False)


def program_of(shell: Shell, environment: Environment) -> Path | None:
    """SH or BASH, where this shell is bash 3.2."""
    is_old = is_system_of(environment) and shell.dialect is Dialect.BASH and not shell.stands_in
    return shell.program if is_old and shell.program in (SH, BASH) else None


def lacks(spelling: str, program: Path) -> Problem:
    instead = f"Use {_INSTEAD[spelling]} instead" if spelling in _INSTEAD else "Write it in POSIX shell"
    cause = f"On macOS {program.as_posix()} is bash 3.2, which does not take `{spelling}`"
    return Problem(Id.SHELL_SYNTAX, cause, Fix(f"{instead}, or start it with a newer bash by its full path."))


def unparseable(nodes: Iterable[Node], program: Path) -> Problem | None:
    """The inside of `$(...)` is parsed only when it runs, but its end is found by counting brackets."""
    pending = [(node, False) for node in nodes]
    while pending:
        node, is_substituted = pending.pop()
        if is_substituted and node.type == "case_item" and node.children[0].type != "(":
            return lacks("case inside $(...)", program)
        if not is_substituted and (spelling := _refused(node, program)):
            return lacks(spelling, program)
        if node.type != "heredoc_body" and not (node.type == "command_substitution" and node.children[0].type == "`"):
            pending += ((child, is_substituted or node.type == "command_substitution") for child in node.children)
    return None


def bad_substitution(expansion: str, program: Path) -> Problem | None:
    return lacks(expansion, program) if _NEWER_EXPANSION.match(expansion) else None


def bad_declaration(declaration: str, program: Path) -> Problem | None:
    found = _NEWER_DECLARATION.match(declaration)
    return lacks(f"{found[1]} -{found[2]}", program) if found else None


def _refused(node: Node, program: Path) -> str | None:
    if node.type in _NEWER_OPERATORS or (program == SH and node.type in ("<(", ">(")):
        return node.type
    if node.type == "test_command" and node.children[0].type == "[[":
        return "[[ -v" if re.search(rb"(\[\[|&&|\|\||!) +-v +\w", node.text or b"") else None
    if program == SH and node.type == "function_definition" and (name := node.child_by_field_name("name")):
        text = (name.text or b"").decode(errors="replace")
        return None if re.fullmatch(r"[A-Za-z_]\w*", text) else f"{text}()"
    return None
