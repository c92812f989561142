"""Bash habits that dash parses without complaint and then gets wrong, so that `dash -n` does not find them."""

import re
from dataclasses import replace

from tt_hooks.doctor.analysis.commands.model import Problem
from tt_hooks.findings import Fix, Id

_INSTEAD = {
    "[[": "`[ ... ]` or `case`",
    "((": "`[ $((...)) -ne 0 ]`",
    "source": "`.`",
    "==": "`=`",
    "&>": "`>FILE 2>&1`",
    "declare": "a plain assignment",
    "typeset": "a plain assignment",
    "let": "`$((...))`",
    "pushd": "`cd`",
    "popd": "`cd -`",
    "disown": "`nohup`",
}
MISSING_BUILTINS = frozenset({"source", "declare", "typeset", "let", "pushd", "popd", "disown", "shopt", "mapfile"})
_BAD_SUBSTITUTION = re.compile(r"\$\{(![A-Za-z_]|#?\w+(\[|[/^,@]|:[^-=+?]))")


def bashism(spelling: str) -> Problem:
    instead = f"Use {_INSTEAD[spelling]} instead" if spelling in _INSTEAD else "Write it in POSIX shell"
    fix = Fix(f"{instead}, or move the command into a script that starts with `#!/usr/bin/env bash`.")
    return Problem(Id.SHELL_SYNTAX, f"`{spelling}` is bash syntax, and this command is run by dash", fix)


def nonfatal_bashism(spelling: str, harmless: bool) -> Problem:
    """A bashism after which the work is done all the same."""
    return replace(bashism(spelling), stops=False, harmless=harmless)


def bad_substitution(expansion: str) -> Problem | None:
    return bashism(expansion) if _BAD_SUBSTITUTION.match(expansion) else None
