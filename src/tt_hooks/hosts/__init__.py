"""The coding agents that tt knows. Each has a folder here, and a module in runtime/hosts."""

import os

from tt_hooks.environment import Environment
from tt_hooks.hosts.base import Host
from tt_hooks.hosts.claude import ClaudeCode
from tt_hooks.hosts.codex import Codex
from tt_hooks.hosts.copilot import Copilot
from tt_hooks.hosts.gemini import Gemini

HOST_TYPES: tuple[type[Host], ...] = (Codex, ClaudeCode, Copilot, Gemini)

HOST_NAMES = {spelling: kind.name for kind in HOST_TYPES for spelling in (kind.name, kind.program)}
"""Every accepted spelling of a host, to its name."""

DEFAULT_HOSTS = frozenset((Codex.name, ClaudeCode.name))
"""Where a hook without `hosts` goes in format 1. It never grows: that would put every such project out of step."""

PLUGIN_FORMATS = [kind.plugin_format for kind in HOST_TYPES if kind.plugin_format]


def all_hosts(environment: Environment) -> list[Host]:
    return [kind(environment) for kind in HOST_TYPES]


def present_hosts(environment: Environment) -> list[Host]:
    return [host for host in all_hosts(environment) if host.binary or os.path.isdir(host.folder)]
