"""The one way in which tt runs git. A repository's config can name programs, and none of them is started."""

import os
import tempfile
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.platform import search_path
from tt_hooks.platform.processes import run_bounded

_SECONDS, _SECONDS_IF_OPTIONAL = 30, 5
_OUTPUT_LIMIT = 64 << 20

UNSHALLOW = "Run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`."

_SETTINGS = (
    "core.fsmonitor=",
    f"core.hooksPath={os.devnull}",
    # A partial clone would fetch what it lacks, through a helper of its own choosing.
    "protocol.allow=never",
    "safe.bareRepository=explicit",
    "core.quotePath=false",
    "log.follow=false",
    # Larger files are compared as binary.
    "core.bigFileThreshold=1m",
)
_VARIABLES = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_TERMINAL_PROMPT": "0"}
# Set inside git's own hooks, where they may name another repository than the one that is asked about.
_LOCATION_VARIABLES = ("GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_CONFIG")

_NO_DIFF_PROGRAMS = ("--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty", "--submodule=short")
_SUBCOMMANDS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("check-ignore", "config", "hash-object", "init", "ls-files", "merge-base", "rev-parse"), ()),
    # Without --filters or --textconv, both give what is stored.
    **dict.fromkeys(("cat-file", "ls-tree"), ()),
    "diff": _NO_DIFF_PROGRAMS,
    # Checking a signature starts gpg.program. So does %G in a format, which no caller may use.
    "log": (*_NO_DIFF_PROGRAMS, "--no-show-signature", "--no-notes", "--no-patch", "--no-color", "--encoding=UTF-8"),
    "grep": ("--no-textconv", "--no-recurse-submodules"),
}
"""Those that are known to be safe, each with the options that make it so."""

# The user's own filters go too: Git LFS, for one, runs extensions that the repository's config names.
_DISABLED = {"filter": ("clean=", "smudge=", "process=", "required=false"), "hook": ("event=", "enabled=false")}


class File(NamedTuple):
    """As a commit holds it."""

    id: str
    size: int
    is_link: bool


class GitMissingError(TtError):
    def __init__(self) -> None:
        super().__init__("git was not found.", hint="Install it, or put it on PATH.")


def output(
    environment: Environment,
    subcommand: str,
    *arguments: str,
    stdin: str = "",
    git_folder: Path | None = None,
    timeout: float = _SECONDS,
) -> str:
    """What git prints at the project's root. Status 1 is how it says "none", so only a higher one raises TtError."""
    program = environment.platform.find_program("git", environment.variables)
    if not program or environment.platform.missing_behind(program, environment.variables):
        raise GitMissingError
    # Only a diff reads the working tree through filters, or refreshes the index.
    settings = [*_SETTINGS, *(_drivers_off(environment) if subcommand == "diff" else ())]
    options = [word for setting in settings for word in ("-c", setting)]
    if git_folder:
        options.append(f"--git-dir={git_folder}")
    if subcommand != "init":
        options.append("--work-tree=.")
    inherited = {name: value for name, value in environment.variables.items() if name not in _LOCATION_VARIABLES}
    try:
        done = run_bounded(
            environment.platform,
            [str(program), *options, subcommand, *_SUBCOMMANDS[subcommand], *arguments],
            variables=search_path.for_child(inherited | _VARIABLES),
            cwd=environment.root,
            stdin=stdin.encode(errors="surrogateescape"),
            timeout=timeout,
            output_limit=_OUTPUT_LIMIT,
        )
    except OSError as error:
        raise TtError(f"it cannot be started ({error.strerror})", file=program) from None
    if done.status is None:
        raise TtError(f"git {subcommand} gave no answer in {timeout:g} s.")
    if done.status not in (0, 1):
        reason = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise TtError(f"git {subcommand} failed: {reason}")
    if len(done.stdout) >= _OUTPUT_LIMIT:
        raise TtError(f"git {subcommand} printed more than the {_OUTPUT_LIMIT >> 20} MiB that tt reads.")
    return done.stdout.decode(errors="surrogateescape")


def answer(environment: Environment, subcommand: str, *arguments: str) -> str:
    """One line that is nice to know; empty if git cannot tell."""
    try:
        return output(environment, subcommand, *arguments, timeout=_SECONDS_IF_OPTIONAL).strip()
    except TtError:
        return ""


def names(environment: Environment, subcommand: str, *arguments: str) -> list[str]:
    return [name for name in output(environment, subcommand, "-z", *arguments).split("\0") if name]


def is_shallow(environment: Environment) -> bool:
    return answer(environment, "rev-parse", "--is-shallow-repository") == "true"


def files_at(environment: Environment, commit: str) -> dict[str, File]:
    files = {}
    for entry in names(environment, "ls-tree", "-r", "--long", "--full-tree", commit):
        about, _, name = entry.partition("\t")
        mode, kind, id, size = about.split()
        if kind == "blob":
            if not size.isdecimal():
                raise TtError(f"This clone lacks the content of {name} at {commit[:12]}.", hint="Fetch it in full.")
            files[name] = File(id, int(size), mode == "120000")
    return files


def contents(environment: Environment, files: Sequence[File]) -> Iterator[bytes]:
    if not files:
        return
    ids = "".join(f"{file.id}\n" for file in files)
    batch = output(environment, "cat-file", "--batch", stdin=ids).encode(errors="surrogateescape")
    start = 0
    for file in files:
        start = batch.index(b"\n", start) + 1
        yield batch[start : start + file.size]
        start += file.size + 1


def _drivers_off(environment: Environment) -> Iterator[str]:
    keys = names(environment, "config", "--name-only", "--get-regexp", rf"^({'|'.join(_DISABLED)})\..*\.")
    for driver in dict.fromkeys(key.rpartition(".")[0] for key in keys):
        if "=" in driver:
            raise TtError(f"git's config has a driver called {driver}, which tt cannot switch off.", hint="Rename it.")
        yield from (f"{driver}.{setting}" for setting in _DISABLED[driver.partition(".")[0]])


def ignored(environment: Environment, top: Path, folder: Path, names: Collection[str]) -> set[str]:
    """Those of a folder's names that git ignores. Outside a repository, the .gitignore files from `top` down decide."""
    there = replace(environment, cwd=folder)
    if not there.project.is_repository:
        there = replace(environment, cwd=top)
    lists = (up / ".gitignore" for up in (folder, *folder.parents) if up.is_relative_to(there.root))
    rules = next((path for path in lists if path.is_file()), None)
    if not (there.project.is_repository or rules):
        return set()
    # Without ./ git would take a name that starts with a colon for a pattern.
    paths = {f"./{(folder / name).relative_to(there.root).as_posix()}": name for name in names}
    try:
        answer = _check_ignore(there, "\0".join(paths))
    except GitMissingError:
        if rules:
            raise TtError("only git can tell which files it covers", file=rules, hint="Put git on PATH.") from None
        return set()
    return {paths[path] for path in answer.split("\0") if path in paths}


def _check_ignore(environment: Environment, paths: str) -> str:
    question = ("check-ignore", "-z", "--stdin")
    if environment.project.is_repository:
        return output(environment, *question, stdin=paths)
    with tempfile.TemporaryDirectory(prefix="tt-git-") as empty:
        output(environment, "init", "--quiet", "--bare", empty)
        return output(environment, *question, stdin=paths, git_folder=Path(empty))
