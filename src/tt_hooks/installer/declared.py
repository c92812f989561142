"""Finds the declarations of a project and of the user, and works out what each host should hold for them."""

import os
import re
import subprocess
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from tt_hooks.documents import DocumentError, read_json, read_toml
from tt_hooks.environment import Environment
from tt_hooks.errors import TtError
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.formats import Hook, HookCommand
from tt_hooks.hosts.model import RegisteredHook, Scope, Source
from tt_hooks.installer.project_files import FILE_NAME, find_project_file
from tt_hooks.installer.runtime_copy import base_interpreter
from tt_hooks.manifests.declaration import EXAMPLE, Declaration
from tt_hooks.manifests.guards import BaseFolder, needs_full_language, program_names, windows_program_names
from tt_hooks.manifests.labels import Origin
from tt_hooks.manifests.program import HERE, PYTHON
from tt_hooks.manifests.project_file import ProjectFile, project_file
from tt_hooks.manifests.translation import Caveat, Destination, Translation, keeping_trust, translate
from tt_hooks.platform.shells import Dialect
from tt_hooks.spelling import nearest

_NOTHING = HookCommand("exit 0", "exit 0")
_SECONDS_TO_ANSWER = 10
_VARIABLE = re.compile(r"\$\{?\w*(PROJECT_DIR|PLUGIN_ROOT)\b")


def load_project(environment: Environment) -> ProjectFile:
    path = find_project_file(environment)
    document = path and read_toml(path, any_encoding=True)
    if not document:
        hint = f"Create it with a table such as {EXAMPLE}."
        raise TtError(f"There is no {FILE_NAME} in {environment.root}.", hint=hint)
    return project_file(document)


def project_hooks(environment: Environment, project: ProjectFile, host: Host) -> Translation:
    variable, folder = host.project_format.variable, project.path.parent
    in_checkout = folder.relative_to(environment.root) if environment.project.is_repository else Path()
    base_folder = BaseFolder.in_variable(variable) if variable else BaseFolder.in_checkout(in_checkout)
    if host.project_format.starts_hooks_there:
        base_folder = BaseFolder.here()
    result = translate(project.hooks, Destination(host, Origin.PROJECT, base_folder))
    _keep_trust(result, host, project_entries(host, folder))
    if host.project_format.is_only_at_root and in_checkout.parts:
        text = "It will not run: this host reads a project's hooks only at the repository's root."
        result.caveats += (Caveat(declared, host, text) for declared in (*result.hooks, *result.shared))
    return result


def project_entries(host: Host, folder: Path) -> list[RegisteredHook]:
    """Whether or not the host reads that file from here."""
    try:
        document = read_json(folder / host.project_format.file, comments=host.hook_format.takes_comments)
    except DocumentError:
        return []
    return host.hook_format.hooks_in(Source(host.name, Scope.PROJECT, document)) if document else []


def local_hooks(environment: Environment, project: ProjectFile, host: Host) -> list[Hook]:
    """Local forms of the committed hooks that cannot start on this machine. The others would fire twice."""
    # The host reads its local file from subfolders too, where its variable names the subfolder.
    hooks = translate(project.hooks, Destination(host, Origin.PROJECT, BaseFolder.at(project.path.parent))).hooks
    local_forms = filter(None, (_local_form(environment, host, declared, hook) for declared, hook in hooks.items()))
    # A guest loads this file too, and can start the committed hook.
    return [replace(hook, guest_command=_NOTHING) for hook in local_forms]


def user_hooks(
    environment: Environment, declarations: Iterable[Declaration], host: Host, is_plugin: bool
) -> Translation:
    base_folder = BaseFolder.at(environment.config_file.parent)
    result = translate(declarations, Destination(host, Origin.USER, base_folder, is_plugin))
    for declared, hook in result.hooks.items():
        first = hook.first_form and (_local_form(environment, host, declared, hook.first_form) or hook.first_form)
        result.hooks[declared] = replace(_local_form(environment, host, declared, hook) or hook, first_form=first)
    if host.trust and result.hooks:
        _keep_trust(result, host, list(host.load().hooks))
    return result


def _keep_trust(result: Translation, host: Host, entries: list[RegisteredHook]) -> None:
    for declared, hook in result.hooks.items():
        kept = result.hooks[declared] = keeping_trust(host, hook, entries)
        if kept.matcher != hook.matcher:
            text = (
                f"Its entry stays as it was reviewed, but misses some of {hook.matcher}. For a newer form, delete the "
                "entry and install again; it then guards nothing until each teammate has reviewed it."
            )
            result.caveats.append(Caveat(declared, host, text))
        if needs_full_language(kept.command):
            text = (
                "Its entry stays as it was reviewed, but cannot start in PowerShell's constrained language mode. "
                "For a newer form, delete the entry and install again."
            )
            result.caveats.append(Caveat(declared, host, text))


def missing_scripts(declarations: Iterable[Declaration]) -> list[Caveat]:
    """Not a refusal, since a build step may still make them."""
    caveats = []
    for declared in declarations:
        effect = "blocks" if declared.blocks_if_missing else "is skipped"
        if name := missing_file(declared):
            text = f"There is no {name}, so it {effect} for now.{did_you_mean(declared, name)}"
            caveats.append(Caveat(declared, None, text))
        elif lacks_run_bit(declared):
            caveats.append(Caveat(declared, None, f"{declared.script} lacks the run bit, so it {effect} for now."))
    return caveats


def missing_file(declared: Declaration) -> str | None:
    """The first that its guard would look for in vain."""
    if declared.script_path and not os.path.isfile(declared.script_path):
        return declared.script
    return next((name for name in declared.files if not os.path.exists(declared.file.parent / name)), None)


def lacks_run_bit(declared: Declaration) -> bool:
    return bool(declared.script_path and not declared.runner and not os.access(declared.script_path, os.X_OK))


def did_you_mean(declared: Declaration, missing: str) -> str:
    path = declared.file.parent / missing
    meant = nearest(path.name, [other.name for other in path.parent.glob("*")])
    return f" Did you mean `{meant}`?" if meant and meant != path.name else ""


def stray_paths(declarations: Iterable[Declaration]) -> list[Caveat]:
    """Arguments that name a file of the project only until the session moves to another folder."""
    caveats = []
    for declared in declarations:
        for word in (*declared.runner[1:], *declared.args):
            option, equals, value = word.rpartition("=")
            path = declared.file.parent / value
            # A bare word that is also a folder's name, as in `npm test`, is more likely a subcommand.
            is_there = os.path.isfile(path) or ("/" in value.strip("./") and os.path.isdir(path))
            if is_there and not os.path.isabs(value):
                meant = f"{option}{equals}{HERE}/{value.removeprefix('./')}"
                text = f"`{value}` is looked for in the session's current folder. For the project's, write `{meant}`."
                caveats.append(Caveat(declared, None, text))
            elif _VARIABLE.search(word) and " " not in word:
                caveats.append(Caveat(declared, None, f"`{word}` arrives as written. For this folder, write `{HERE}`."))
    return caveats


def missing_program(environment: Environment, declared: Declaration) -> str | None:
    """What this system's guard would look for in vain."""
    platform, variables = environment.platform, environment.variables
    names = program_names(declared) if platform.is_posix else windows_program_names(declared)
    if not platform.is_posix and "bash" in names:
        return None if platform.script_shell(variables).dialect.is_posix else "Git Bash"
    return None if not names or any(platform.find_program(name, variables) for name in names) else names[0]


def _local_form(environment: Environment, host: Host, declared: Declaration, hook: Hook) -> Hook | None:
    """A form for this machine alone, where the portable one cannot start and another can."""
    platform, command = environment.platform, hook.command
    if host.hook_format.windows_uses_powershell or _starts_here(environment, declared, hook):
        return None
    if command.argv and declared.runner == PYTHON:
        return replace(hook, command=replace(command, argv=(str(base_interpreter(environment)), *command.argv[1:])))
    shell = platform.user_shell(environment.variables)
    if shell.dialect is Dialect.POWERSHELL and not platform.is_posix:
        return replace(hook, command=replace(command, argv=tuple(shell.invocation(command.windows))))
    return None


def _starts_here(environment: Environment, declared: Declaration, hook: Hook) -> bool:
    platform, variables = environment.platform, environment.variables
    if hook.command.argv is None and not platform.script_shell(variables).dialect.is_posix:
        return False
    program = next(filter(None, (platform.find_program(name, variables) for name in program_names(declared))), None)
    if declared.runner == PYTHON:
        return program is not None and not _is_store_stub(environment, program)
    # A program that is absent has no local form either. A batch file needs the shell that exec form lacks.
    return not (program and hook.command.argv and program.suffix.lower() in (".cmd", ".bat"))


def _is_store_stub(environment: Environment, python: Path) -> bool:
    """The Store's real Python lies in the same folder, so only starting it tells."""
    if python.parent.name.lower() != "windowsapps":
        return False
    options = environment.platform.process_options()
    try:
        return (
            subprocess.run([python, "-V"], capture_output=True, timeout=_SECONDS_TO_ANSWER, **options).returncode != 0
        )
    except (OSError, subprocess.TimeoutExpired):
        return True
