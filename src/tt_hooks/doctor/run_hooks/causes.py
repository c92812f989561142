"""Tells from what a failed hook left behind why it failed."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from tt_hooks.doctor.context import HostContext
from tt_hooks.doctor.run_hooks.runner import Run
from tt_hooks.redaction import mask_secrets


class Cause(NamedTuple):
    text: str
    """Follows "because"."""
    remedy: str


_TAIL = 4000
_NOT_LISTENING = Cause(
    "it cannot connect: nothing is listening at that address",
    "Start what it talks to, or remove the hook if that is gone.",
)
_NO_SUCH_HOST = Cause(
    "it cannot find the server that it calls", "Check the address, or let the hook pass when offline."
)
_CURL_STATUSES = {6: _NO_SUCH_HOST, 7: _NOT_LISTENING}
_UNSET = Cause("the variable {} is not set for this hook", "Read the value from the payload, or give it a default.")
_MISSING_PROGRAM = Cause("the program `{}` is not found", "Install it, or call it by its full path.")
_SIGNS = {
    r"No module named '?([\w.]+)": Cause(
        "the Python that runs it has no module `{}`", "Install it for that interpreter, or name one that has it."
    ),
    r"Cannot find (?:module|package) '([^'\n]+)'": Cause(
        "Node cannot find `{}`", "Install it where the script can find it, or correct the path."
    ),
    r"(/dev/(?:stdin|stdout|stderr|tty))\W+No such device|(?:ENXIO|No such device)[^\n]*(/dev/(?:std\w+|tty))": Cause(
        "it opens {}, which this host does not provide", "Use the streams that the hook is started with."
    ),
    r"Connection refused|ECONNREFUSED|Failed to connect to": _NOT_LISTENING,
    r"Could not resolve host|ENOTFOUND|Name or service not known": _NO_SUCH_HOST,
    r"\b(\w+): (?:unbound variable|parameter not set)": _UNSET,
    r"KeyError: '([A-Z][A-Z\d_]+)'": _UNSET,
    r"command not found: (\S+)|(?:^|\s)([^\s:]+): (?:command )?not found$": _MISSING_PROGRAM,
    r"spawn(?:Sync)? (\S+) ENOENT|env: \W?([\w.-]+)\W?: No such file": _MISSING_PROGRAM,
    r"Bad substitution|Illegal option -o pipefail|Syntax error: .* unexpected": Cause(
        "sh cannot read its syntax", "Correct it, or start the script with bash if it is written for that."
    ),
    r"fatal: not a git repository": Cause("it needs a git repository", "Exit 0 where there is none."),
    r"(?:Errno 2\] No such file or directory:|ENOENT: no such file or directory, \w+) '([^'\n]+)'": Cause(
        "`{}` does not exist", "Create or install it, or correct the path."
    ),
}
_SHELL_KEYWORDS = ("[[", "source", "function", "declare")
_MODULE_KINDS = {
    "Cannot use import statement outside a module|Unexpected token 'export'": ("CommonJS", ".mjs"),
    r"(require|module|__dirname) is not defined in ES module": ("an ES module", ".cjs"),
}
_LOGIN_SHELL = re.compile(r"\b(ba|z|da)?sh(\.exe)?\W+(--login\b|-[a-z]*[li][a-z]*\b)")


def cause_of(context: HostContext, run: Run) -> Cause | None:
    said = run.answer.stderr[-_TAIL:]
    for sign, (kind, suffix) in _MODULE_KINDS.items():
        if re.search(sign, said):
            return _module_kind(context, run, kind, suffix)
    for sign, cause in _SIGNS.items():
        if found := re.search(sign, said, re.MULTILINE):
            name = next(filter(None, found.groups()), "")
            if cause is _MISSING_PROGRAM and name in _SHELL_KEYWORDS:
                return Cause(f"sh has no `{name}`", "Start the script with bash.")
            return cause._replace(text=cause.text.format(excerpt(name)))
    if (found := re.search(r"KeyError: '(\w+)'", said)) and not _holds(run.payload, found[1]):
        text = f"it needs the key `{found[1]}`, which is not in what {context.host.title} sends"
        return Cause(text, "`tt test --show-payload` prints what it does send.")
    if run.answer.status in _CURL_STATUSES and re.search(r"\bcurl\b", source_of(context, run)):
        return _CURL_STATUSES[run.answer.status]
    return None


def noise_source(run: Run) -> Cause | None:
    if run.answer.stdout.lstrip().startswith("{") or not _LOGIN_SHELL.search(run.hook.text):
        return None
    text = "It starts a login or interactive shell, so whatever your profile prints comes first"
    return Cause(text, "Start a plain shell, or keep the profile quiet when there is no terminal.")


def source_of(context: HostContext, run: Run) -> str:
    """The command, and the start of each script that it names."""
    texts = [str(run.hook.text)]
    for script in filter(os.path.isfile, context.analyser.analyse(run.hook).trace.scripts):
        try:
            with open(script, encoding="utf-8", errors="replace") as file:
                texts.append(file.read(1 << 18))
        except OSError:
            continue
    return "\n".join(texts)


def last_words(said: str) -> str:
    lines = said.strip().splitlines() or [""]
    return excerpt(next((line for line in reversed(lines) if "Error" in line), lines[-1]))


def excerpt(text: str) -> str:
    """Masked before it is cut, since half a secret is no longer recognised."""
    return mask_secrets(text.strip())[:200]


def _module_kind(context: HostContext, run: Run, kind: str, suffix: str) -> Cause:
    scripts = map(Path, context.analyser.analyse(run.hook).trace.scripts)
    manifests = (folder / "package.json" for script in scripts for folder in script.parents)
    manifest = next(filter(os.path.isfile, manifests), None)
    decided_by = f"by the `type` of {manifest}" if manifest else "with no package.json to say otherwise"
    return Cause(f"Node reads it as {kind}, {decided_by}", f"Give the script the suffix {suffix}.")


def _holds(payload: object, key: str) -> bool:
    return isinstance(payload, Mapping) and (key in payload or any(_holds(value, key) for value in payload.values()))
