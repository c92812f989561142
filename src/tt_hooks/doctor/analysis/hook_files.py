"""The files of code behind each hook."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from string import Template

from tt_hooks.doctor.analysis.scripts.facts import with_every_program
from tt_hooks.doctor.analysis.scripts.hooks import ScriptReader
from tt_hooks.doctor.context import HostContext
from tt_hooks.errors import TtError
from tt_hooks.findings import Id
from tt_hooks.hosts.limits import SIMPLIFY, Deadline
from tt_hooks.hosts.model import Launch, RegisteredHook

_CODE = re.compile(r".*\.(py|[mc]?[jt]s|(ba|z)?sh|ps1|rb|pl|php|lua|jq|awk|sed)")
_WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|[^\s"';|&<>()])+""")
_MOST_MATCHES = 200


def files_behind(context: HostContext, hooks: Iterable[RegisteredHook]) -> dict[RegisteredHook, list[Path]]:
    """What each command names, there or not, and what that imports or sources."""
    reader, files = ScriptReader(context), {}
    for hook in hooks:
        if context.analyser.deadline.has_passed:
            raise TtError(f"The hooks' scripts were not all found: {Deadline.reason}.", hint=SIMPLIFY.text)
        analysis = context.analyser.analyse(hook)
        missing = (each.path for each in analysis.trace.problems if each.id is Id.SCRIPT_MISSING and each.path)
        loaded = sorted(reader.reread(hook, with_every_program).files)
        names = (*analysis.trace.scripts, *missing, *loaded, *_named_code(analysis.launch))
        files[hook] = list(dict.fromkeys(Path(os.path.normpath(analysis.launch.cwd / name)) for name in names))
    return files


def _named_code(launch: Launch) -> Iterator[str]:
    """Code that no reader follows: a filter's file, a module started with -m, or the matches of a pattern."""
    written = launch.args or [re.sub("[\"']", "", word) for word in _WORD.findall(launch.command)]
    words = [os.path.expanduser(Template(word).safe_substitute(launch.variables)) for word in written]
    for before, word in zip(["", *words], words, strict=False):
        module = word.replace(".", "/")
        for pattern in (f"{module}.py", f"{module}/*.py") if before == "-m" else (word,):
            if _CODE.fullmatch(pattern) and "\0" not in pattern:
                yield from sorted(islice(glob.iglob(pattern, root_dir=launch.cwd), _MOST_MATCHES))
