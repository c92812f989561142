"""The documents of a plugin that is built from a project's declarations."""

from collections.abc import Sequence

from tt_hooks.errors import TtError
from tt_hooks.hosts.base import Host
from tt_hooks.manifests.guards import BaseFolder
from tt_hooks.manifests.labels import Origin
from tt_hooks.manifests.project_file import ProjectFile
from tt_hooks.manifests.render import json_bytes, plugin_manifest
from tt_hooks.manifests.translation import Caveat, Destination, translate

SKILLS = "skills"
"""Every host finds them here by itself."""


def plugin_documents(project: ProjectFile, hosts: Sequence[Host]) -> tuple[dict[str, bytes], list[Caveat]]:
    """Each file by its path from the plugin's root."""
    files, notes, about = {}, [], project.plugin
    for host in hosts:
        plugin_format = host.plugin_format
        if plugin_format is None:
            raise TtError(f"tt builds no plugin for {host.title}.", hint="Name the other hosts with --host.")
        manifest = plugin_manifest(about.name, about.version, about.description, about.author)
        anchor = BaseFolder.in_variable(plugin_format.variable)
        translation = translate(project.hooks, Destination(host, Origin.PROJECT, anchor, is_plugin=True))
        notes += translation.notes
        if translation.hooks:
            files[plugin_format.hooks_file] = host.hook_format.document(translation.hooks.values())
            manifest["hooks"] = f"./{plugin_format.hooks_file}"
        files[plugin_format.manifest] = manifest
        files |= plugin_format.catalogues(manifest)
    return {name: json_bytes(document) for name, document in files.items()}, notes
