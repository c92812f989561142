"""Holds what is declared against what a host has and what this machine can run."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from tt_hooks.config import load_config
from tt_hooks.doctor.context import HostContext
from tt_hooks.doctor.names import DECLARING_FILES
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.findings import Finding, Fix, Id, Status
from tt_hooks.hosts.formats import Hook
from tt_hooks.hosts.model import RegisteredHook
from tt_hooks.installer import declared, ownership
from tt_hooks.installer.project_files import find_project_file
from tt_hooks.manifests.declaration import Declaration
from tt_hooks.manifests.labels import Origin
from tt_hooks.manifests.translation import as_written, is_written


def declarations_by_label(environment: Environment) -> dict[tuple[str | None, str | None], Declaration]:
    """By the owner and the label of the entries that are written from them. A file with a mistake gives none."""
    found: dict[Origin, Sequence[Declaration]] = {}
    with suppress(TtError):
        found[Origin.PROJECT] = declared.load_project(environment).hooks
    with suppress(TtError):
        found[Origin.USER] = load_config(environment.config_file).hooks
    return {(DECLARING_FILES[origin], origin.label(each.name)): each for origin in found for each in found[origin]}


def project_findings(context: HostContext) -> Iterator[Finding]:
    environment, host = context.environment, context.host
    if find_project_file(environment) is None:
        fix = Fix("Restore tt.toml, or remove its hooks.", "tt uninstall --project")
        yield from _differences(context, {}, _labelled(context.loaded.hooks, Origin.PROJECT), Origin.PROJECT, fix)
        return
    try:
        project = declared.load_project(environment)
    except TtError as error:
        message, fix = f"tt.toml has a mistake: {error.reason}.", Fix(error.hint or "Correct it.")
        yield Finding(Id.DECLARATION_INVALID, Status.FAIL, message, fix, host.name, error.file, error.line)
        return
    translation = declared.project_hooks(environment, project, host)
    wanted = translation.hooks
    written = _labelled(declared.project_entries(host, project.path.parent), Origin.PROJECT)
    # A plugin's author may well not want its hooks in the project that holds them.
    if written or not project.is_plugin:
        fix = Fix("Write the hosts' files again.", "tt install --project")
        yield from _differences(context, wanted, written, Origin.PROJECT, fix)
        loaded = {hook.label for hook in context.loaded.hooks}
        for declaration in (each for each, hook in translation.shared.items() if hook.name not in loaded):
            message = f"{host.title} does not have the declared hook {declaration.name}."
            yield _about(context, declaration, Id.DECLARATION_OUT_OF_STEP, Status.WARN, message, fix)
    yield from _absences(context, wanted | translation.shared)


def user_findings(context: HostContext, declarations: Sequence[Declaration]) -> Iterator[Finding]:
    try:
        is_plugin = context.host.choose_target(ownership.NAMES[0]).plugin_manifest is not None
    except TtError:
        return  # tt installs nothing into a host this old.
    wanted = declared.user_hooks(context.environment, declarations, context.host, is_plugin).hooks
    written, fix = _labelled(context.loaded.hooks, Origin.USER), Fix("Install your hooks again.", "tt install")
    yield from _differences(context, wanted, written, Origin.USER, fix)
    yield from _absences(context, wanted)


def _labelled(hooks: Sequence[RegisteredHook], origin: Origin) -> list[RegisteredHook]:
    return [hook for hook in hooks if origin.claims(hook)]


def _differences(
    context: HostContext, wanted: Mapping[Declaration, Hook], written: list[RegisteredHook], origin: Origin, fix: Fix
) -> Iterator[Finding]:
    host, left = context.host, list(written)
    for declaration, hook in wanted.items():
        entry = next((entry for entry in left if origin.label_of(entry) == hook.name), None)
        if entry:
            left.remove(entry)
            if is_written(host, as_written(host, hook, [entry]), [entry]):
                # With a guest, the newer matcher only adds the guest's names.
                if entry.matcher != hook.matcher and not host.hook_format.guest:
                    message = f"Hook {declaration.name} misses calls: {host.title} needs the matcher `{hook.matcher}`."
                    yield _about(context, declaration, Id.MATCHER_NEVER_MATCHES, Status.WARN, message, fix)
                continue
        state = "has another definition of" if entry else "does not have"
        message = f"{host.title} {state} the declared hook {declaration.name}."
        yield _about(context, declaration, Id.DECLARATION_OUT_OF_STEP, Status.WARN, message, fix)
    for entry in left:
        message = f"{host.title} still has {origin.label_of(entry)}, which is no longer declared."
        yield entry.finding(Id.DECLARATION_OUT_OF_STEP, Status.WARN, message, fix)


def _absences(context: HostContext, wanted: Mapping[Declaration, Hook]) -> Iterator[Finding]:
    """A guard hides these from the host, and from anyone who reads only the command."""
    for declaration, hook in wanted.items():
        if absence := _absence(context, declaration, hook):
            id, cause, advice = absence
            effect = context.host.hook_format.events[hook.event].exit_2 if declaration.blocks_if_missing else None
            message = (
                f"{cause}, so hook {declaration.name} {f'refuses: {effect}' if effect else 'is silently skipped'}."
            )
            yield replace(_about(context, declaration, id, Status.FAIL, message, Fix(advice)), blocks=bool(effect))


def _absence(context: HostContext, declaration: Declaration, hook: Hook) -> tuple[Id, str, str] | None:
    script, environment = declaration.script_path, context.environment
    if name := declared.missing_file(declaration):
        advice = "Restore it, or correct the declaration."
        return Id.SCRIPT_MISSING, f"{declaration.file.parent / name} does not exist", advice
    if declared.lacks_run_bit(declaration):
        return Id.SCRIPT_NOT_EXECUTABLE, f"{script} lacks the run bit", "Set it with `chmod +x`, and commit that."
    # Unless it starts a shell, exec form has no guard for its program, and the check of all commands reports that.
    argv = hook.command.argv if context.host.hook_format.has_exec_form else None
    is_guarded = argv is None or hook.command.windows in argv
    if is_guarded and (program := declared.missing_program(environment, declaration)):
        return Id.PROGRAM_MISSING, f"The program {program} is not on PATH", "Install it."
    return None


def _about(context: HostContext, declaration: Declaration, id: Id, status: Status, message: str, fix: Fix) -> Finding:
    origin = Origin.USER if declaration.file == context.environment.config_file else Origin.PROJECT
    found = Finding(id, status, message, fix, context.host.name, declaration.file, declaration.line)
    return replace(found, hook=declaration.text, name=declaration.name, owner=DECLARING_FILES[origin])
