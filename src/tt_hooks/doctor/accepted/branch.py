"""`tt hooks diff --base`: the project's hooks, against those that were committed where this branch began."""

import os
import posixpath
import tempfile
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tt_hooks import git
from tt_hooks.doctor.accepted import snapshot
from tt_hooks.doctor.accepted.comparing import Difference, ScriptChanges, compare
from tt_hooks.doctor.accepted.snapshot import Snapshot
from tt_hooks.doctor.context import HostContext
from tt_hooks.doctor.project import project_contexts
from tt_hooks.documents import SIZE_LIMIT
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.hosts import HOST_TYPES

_CAN_HOLD_HOOKS = (".json", ".toml", ".md")
_MOST_FILES, _MOST_LINKS, _LINK_DEPTH = 20_000, 200, 4
_STATUSES = {"A": "new", "D": "gone"}


class Comparison(NamedTuple):
    commit: str
    contexts: list[HostContext]
    differences: list[Difference]


def since_base(environment: Environment, ref: str, host_names: Collection[str]) -> Comparison:
    commit = _fork_point(environment, ref)
    contexts = project_contexts(environment, host_names)
    ignored = set(git.names(environment, "ls-files", "--others", "--ignored", "--exclude-standard", *_host_folders()))
    after = [hook for context in contexts for hook in snapshot.take(context) if hook.origin not in ignored]
    changed = _changed_files(environment, commit)

    def scripts(_before: Snapshot, hook: Snapshot) -> ScriptChanges:
        paths = map(hook.path_of, hook.scripts)
        found = ((path, changed.get(path) or changed.get(Path(os.path.realpath(path)))) for path in paths)
        return {path: change for path, change in found if change}

    return Comparison(commit, contexts, compare(_committed(environment, commit, host_names), after, scripts))


def _fork_point(environment: Environment, ref: str) -> str:
    if not environment.project.is_repository:
        raise TtError("--base needs a git repository, and this folder is in none.")
    question = ("--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    if not (commit := git.output(environment, "rev-parse", *question).strip()):
        raise TtError(f"git knows no commit called `{ref}`.", hint="In a shallow clone, fetch it first.")
    # A shallow clone may hold no common ancestor.
    return git.answer(environment, "merge-base", commit, "HEAD") or commit


def _changed_files(environment: Environment, commit: str) -> ScriptChanges:
    fields = git.names(environment, "diff", "--name-status", "--no-renames", commit, "--")
    changes = {name: _STATUSES.get(status, "changed") for status, name in zip(fields[::2], fields[1::2], strict=True)}
    changes |= dict.fromkeys(git.names(environment, "ls-files", "--others", "--exclude-standard"), "new")
    return {environment.root / name: change for name, change in changes.items()}


def _committed(environment: Environment, commit: str, host_names: Collection[str]) -> list[Snapshot]:
    with tempfile.TemporaryDirectory(prefix="tt-base-") as scratch:
        root = Path(scratch).resolve()
        folder = root / environment.folders_from_root[-1].relative_to(environment.root)
        folder.mkdir(parents=True, exist_ok=True)
        (root / ".git").mkdir()
        (root / ".git" / "HEAD").write_text(commit)
        _export(environment, commit, root)
        contexts = project_contexts(replace(environment, cwd=folder), host_names)
        hooks = [hook for context in contexts for hook in snapshot.take(context, with_scripts=False)]
    return [replace(hook, file=hook.file.replace(str(root), str(environment.root), 1)) for hook in hooks]


def _export(environment: Environment, commit: str, root: Path) -> None:
    """Only what a host could load hooks from, as plain files."""
    tree, folders = git.files_at(environment, commit), _folder_names()
    in_folders = {name: file for name, file in tree.items() if folders.intersection(name.split("/"))}
    wanted = {
        name: file
        for name, file in _through_links(environment, tree, in_folders)
        if name.endswith(_CAN_HOLD_HOOKS) and file.size <= SIZE_LIMIT and _is_plain(name)
    }
    for name, content in zip(wanted, git.contents(environment, list(wanted.values())), strict=True):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)


def _through_links(
    environment: Environment, tree: dict[str, git.File], files: dict[str, git.File]
) -> Iterator[tuple[str, git.File]]:
    """A link gives way to what it leads to in the same commit."""
    for _ in range(_LINK_DEPTH):
        yield from ((name, file) for name, file in files.items() if not file.is_link)
        links = {name: file for name, file in files.items() if file.is_link}
        _require_at_most(len(links), _MOST_LINKS, "links")
        files = {}
        for name, text in zip(links, git.contents(environment, list(links.values())), strict=True):
            target = posixpath.normpath(posixpath.join(posixpath.dirname(name), os.fsdecode(text)))
            under = (found for found in tree if found == target or found.startswith(f"{target}/"))
            files |= {name + found[len(target) :]: tree[found] for found in under}
            _require_at_most(len(files), _MOST_FILES, "linked files")


def _require_at_most(number: int, limit: int, things: str) -> None:
    if number > limit:
        raise TtError(f"The base's hook folders hold more than the {limit:,} {things} that tt follows.")


def _is_plain(name: str) -> bool:
    """A commit can hold names that no checkout would write."""
    return not any(part.lower() in ("", ".", "..", ".git") or "\\" in part or ":" in part for part in name.split("/"))


def _folder_names() -> set[str]:
    return {kind.project_format.file.partition("/")[0] for kind in HOST_TYPES}


def _host_folders() -> list[str]:
    return ["--", *(f":(glob)**/{name}/**" for name in sorted(_folder_names()))]
