"""Turns one description of a hook into each host's documents. Nothing here touches a file."""

from tt_hooks.manifests.render import Command, Hook, group_for, handler_for, hooks_document, json_bytes, plugin_manifest

__all__ = ["Command", "Hook", "group_for", "handler_for", "hooks_document", "json_bytes", "plugin_manifest"]
