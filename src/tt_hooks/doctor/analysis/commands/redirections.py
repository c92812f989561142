"""Where a command's output goes, and what that says about the command."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from tt_hooks.doctor.analysis.commands import dash
from tt_hooks.doctor.analysis.commands.files import Files
from tt_hooks.doctor.analysis.commands.grammar import group_words, text_of
from tt_hooks.doctor.analysis.commands.model import UNKNOWN, Problem, State, Word, joined, record
from tt_hooks.doctor.analysis.commands.words import Expander
from tt_hooks.findings import Fix, Id
from tt_hooks.platform.shells import Dialect

if TYPE_CHECKING:
    from tree_sitter import Node


def redirections_of(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type.endswith("_redirect")]


def stray_arguments(redirections: Sequence[Node]) -> Iterator[Node]:
    """The grammar takes an argument that follows a redirection for one more destination."""
    for redirection in redirections:
        for word in _destinations(redirection)[1:]:
            yield from word


def redirect(redirections: Sequence[Node], expander: Expander, files: Files) -> set[str]:
    """The descriptors that are sent elsewhere."""
    streams, state = set(), expander.state
    for redirection in redirections:
        if redirection.type != "file_redirect":
            files.trace.settings.append(text_of(redirection))
            continue
        operator = next(child.type for child in redirection.children if not child.is_named)
        if operator.startswith("&>") and state.dialect is Dialect.DASH:
            # dash starts the command in the background, so whatever asks for its status hears success.
            record(files.trace, state, dash.nonfatal_bashism("&>", harmless=not _is_status_read(redirection)))
        if ">" in operator:
            streams |= set("12" if operator[0] == "&" else text_of(redirection)[0].replace(">", "1"))
        if not operator.endswith("&") and (destinations := _destinations(redirection)):
            _open(operator, expander.fields(destinations[0]), files, state)
    return streams


def _open(operator: str, target: Sequence[Word], files: Files, state: State) -> None:
    if len(target) > 1 and state.dialect is Dialect.BASH:
        files.report_split(target, state)
    elif target and target[0].unset and target[0].known and not target[0].text:
        files.report_unset(target[0], state)
    elif target and target[0].unset:
        files.check_argument(target, state)
    if (path := joined(target, " ").text) != "/dev/null":
        files.trace.settings.append(operator + path)
        files.trace.paths.append(path)
        if ">" in operator:
            _check_folder(target, files, state)
            files.touch(target, state)


def _check_folder(target: Sequence[Word], files: Files, state: State) -> None:
    place = files.locate(target[0], state) if len(target) == 1 else UNKNOWN
    folder = os.path.dirname(place.text)
    is_certain = place.known and not (place.unset or place.cwd_dependent or state.opaque or files.trace.scripts)
    is_special = folder.startswith("/dev") or (files.paths.data_folder and str(files.paths.data_folder) in folder)
    if is_certain and folder and not (is_special or files.system.exists(folder) or state.may_have_changed(folder)):
        fix = Fix("Create the folder, or start the command with `mkdir -p` for it.", f"mkdir -p {shlex.quote(folder)}")
        record(
            files.trace, state, Problem(Id.SCRIPT_MISSING, f"Its output goes to {folder}, which does not exist", fix)
        )


def _destinations(redirection: Node) -> list[list[Node]]:
    return group_words(redirection.children_by_field_name("destination"))


def _is_status_read(redirection: Node) -> bool:
    follower = redirection.parent.next_sibling if redirection.parent else None
    if follower is None:
        return False
    return follower.type == "&&" or (follower.next_sibling is not None and follower.next_sibling.type == "then")
