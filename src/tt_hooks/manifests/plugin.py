"""The documents of a plugin that is built from a project's declarations."""

from collections.abc import Sequence

from tt_hooks.hosts.base import Host
from tt_hooks.manifests.guards import BaseFolder
from tt_hooks.manifests.labels import Origin
from tt_hooks.manifests.project_file import ProjectFile
from tt_hooks.manifests.render import hooks_document, json_bytes, plugin_manifest
from tt_hooks.manifests.translation import Caveat, Destination, translate

SKILLS = "skills"
"""Every host finds them here by itself."""


def plugin_documents(project: ProjectFile, hosts: Sequence[Host]) -> tuple[dict[str, bytes], list[Caveat]]:
    """Each file by its path from the plugin's root."""
    files, notes, about = {}, [], project.plugin
    for host in hosts:
        layout, manifest = host.layout, plugin_manifest(about.name, about.version, about.description, about.author)
        anchor = BaseFolder.in_variable(layout.plugin_variable)
        translation = translate(project.hooks, Destination(host, Origin.PROJECT, anchor, is_plugin=True))
        notes += translation.notes
        if translation.hooks:
            files[layout.plugin_hooks] = hooks_document(host, translation.hooks.values())
            manifest["hooks"] = f"./{layout.plugin_hooks}"
        files[layout.plugin_manifest] = manifest
        files[layout.marketplace] = layout.listing(manifest)
    return {name: json_bytes(document) for name, document in files.items()}, notes
