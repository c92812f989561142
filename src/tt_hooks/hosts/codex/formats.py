"""Projects and plugins, as Codex wants them."""

from collections.abc import Mapping
from typing import Any

from tt_hooks.hosts.codex import plugins, rules
from tt_hooks.hosts.formats import Layout


def _listing(manifest: Mapping[str, Any]) -> dict[str, Any]:
    entry = {"name": manifest["name"], "source": {"source": "local", "path": "./"}}
    return {"name": manifest["name"], "plugins": [entry]}


LAYOUT = Layout(
    events=rules.EVENTS,
    matchers=rules.MATCHERS,
    tool_kinds={
        "shell": ("Bash",),
        "edit": ("apply_patch",),
        # Newer models call it in a namespace, which Codex joins to the name without a separator.
        "agent": ("spawn_agent", "collaborationspawn_agent"),
    },
    project_file=".codex/hooks.json",
    local_file=None,
    project_variable=None,
    project_review="Trust the folder, then review new and changed hooks under /hooks.",
    plugin_variable="PLUGIN_ROOT",
    plugin_manifest=plugins.MANIFESTS[0],
    plugin_hooks="hooks/codex-hooks.json",
    default_plugin_hooks=plugins.DEFAULT_HOOKS,
    marketplace=".agents/plugins/marketplace.json",
    listing=_listing,
    plugin_install_verb="add",
    mcp_hyphen="_",
)
