"""Whether the hooks that a project or the user declares are written out and can run."""

from collections.abc import Iterator

from tt_hooks.config import load_config
from tt_hooks.doctor.context import HostContext
from tt_hooks.errors import TtError
from tt_hooks.findings import Finding
from tt_hooks.installer.project_files import find_project_file
from tt_hooks.manifests.labels import Origin


def check_project(context: HostContext) -> Iterator[Finding]:
    if find_project_file(context.environment) or any(map(Origin.PROJECT.claims, context.foreign_hooks)):
        from tt_hooks.doctor.declarations import project_findings

        yield from project_findings(context)


def check(context: HostContext) -> Iterator[Finding]:
    environment, hooks = context.environment, context.foreign_hooks
    yield from check_project(context)
    try:
        declarations = load_config(environment.config_file).hooks
    except TtError:
        return  # Reported once, as tt-config.
    if declarations or any(map(Origin.USER.claims, hooks)):
        from tt_hooks.doctor.declarations import user_findings

        yield from user_findings(context, declarations)
