"""What the project's declared hooks run, without the wrapper around it."""

from collections.abc import Sequence

from tt_hooks.doctor.context import HostContext
from tt_hooks.doctor.declarations import project_findings
from tt_hooks.findings import Id
from tt_hooks.redaction import mask_secrets

DeclaredCommands = dict[tuple[str, str], str]
"""By the host and the hook's name."""


def declared_commands(contexts: Sequence[HostContext]) -> DeclaredCommands:
    """None where the entries differ from tt.toml, since a reviewer must then see what they really run."""
    if any(found.id is Id.DECLARATION_OUT_OF_STEP for context in contexts for found in project_findings(context)):
        return {}
    compared = {context.environment.cwd / context.host.project_format.file for context in contexts}
    return {
        (context.host.name, hook.name): str(mask_secrets(declaration.text))
        for context in contexts
        for hook in context.loaded.hooks
        if hook.source.path in compared and (declaration := context.declaration_of(hook))
    }
