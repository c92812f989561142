"""Whether this repository's learnings reach its agents."""

from collections.abc import Iterator
from pathlib import Path

from tt_hooks.doctor.context import MachineContext
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.learnings.store import library_of, problems_in, ran_init
from tt_hooks.runtime import note_folders
from tt_hooks.runtime.learnings.library import Library

_INIT = Fix("Bring the Learnings part up to date.", "tt init")


def check(context: MachineContext) -> Iterator[Finding]:
    environment = context.environment
    library, team = library_of(environment), note_folders.of_team(environment.project.root)
    yield from _faults(environment, library)
    if team:
        yield from _delivery(context, len(library.active))
    if f"{environment.project.root}/{note_folders.TEAM}" in team:
        yield from _instructions(context)
    elif ran_init(environment):
        message = f"You set this repository up, but this checkout has no {note_folders.TEAM}."
        yield Finding(Id.LEARNINGS_INSTRUCTIONS, Status.INFO, message, Fix("Set it up here too.", "tt init"))


def _faults(environment: Environment, library: Library) -> Iterator[Finding]:
    for problem in problems_in(environment, library):
        message, fix = f"No agent gets this note: {problem.reason}.", Fix("Correct the file, or remove it.")
        yield Finding(Id.LEARNING_INVALID, Status.WARN, message, fix, file=problem.file, line=problem.line)
    for note in library.notes.values():
        from tt_hooks.learnings.secrecy import line_of_secret

        if line_of_secret(f"{note.title}\n{note.body}"):
            fix = Fix("Take it out. If it was ever committed, change the secret.")
            yield Finding(
                Id.LEARNING_SECRET, Status.WARN, "This note seems to hold a secret.", fix, file=Path(note.path)
            )


def _delivery(context: MachineContext, notes: int) -> Iterator[Finding]:
    is_set_up = ran_init(context.environment)
    for host_context in (host_context for host_context in context.host_contexts if host_context.has_tt):
        if is_set_up or host_context.loaded.project_trusted:
            reason = "you ran `tt init` here" if is_set_up else f"{host_context.host.title} trusts this folder"
            yield host_context.finding(
                Id.LEARNINGS, Status.OK, f"tt's hooks may deliver notes ({notes:,}), since {reason}."
            )
        else:
            message = f"This repository's notes are not delivered: {host_context.host.title} does not trust the folder."
            fix = Fix("Read the notes. Then trust the folder there, or let them through yourself.", "tt init")
            yield host_context.finding(Id.LEARNINGS_UNTRUSTED, Status.WARN, message, fix)


def _instructions(context: MachineContext) -> Iterator[Finding]:
    from tt_hooks.learnings.instructions import leading_out
    from tt_hooks.learnings.reach import audiences, needing_the_part, out_of_reach

    id, environment = Id.LEARNINGS_INSTRUCTIONS, context.environment
    hosts = audiences(environment, {each.host: each.loaded for each in context.host_contexts})
    try:
        files = needing_the_part(environment.root, hosts)
        faulty, missed = [file for file in files if not file.is_current], list(out_of_reach(files, hosts))
        links = leading_out(environment.root)
    except TtError as error:
        message = f"The Learnings part could not be checked: {error.reason}."
        yield Finding(id, Status.WARN, message, Fix(error.hint or "Correct it."), file=error.file, line=error.line)
        return
    for link in links:
        message = f"{link.name} is a link out of the project, so tt does not look for the Learnings part in it."
        yield Finding(id, Status.SKIP, message, file=link)
    for file in faulty:
        if file.has_part:
            message = f"The Learnings part of {file.path.name} is not the one that this tt writes."
            yield Finding(id, Status.INFO, message, _INIT, file=file.path)
        else:
            message = f"{file.path.name} has no Learnings part, so an agent that reads it hears nothing of the notes."
            yield Finding(id, Status.WARN, message, _INIT, file=file.path)
    yield from missed
    if not (faulty or missed or links):
        yield Finding(id, Status.OK, "The Learnings part reaches each host that starts in this folder.")
