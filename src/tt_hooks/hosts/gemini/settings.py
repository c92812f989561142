"""Where Gemini CLI's settings lie, and which of them wins."""

import os
import stat
from collections.abc import Sequence
from pathlib import Path

from tt_hooks.documents import dig
from tt_hooks.environment import Environment
from tt_hooks.hosts.gemini.rules import SETTINGS
from tt_hooks.hosts.model import Plugin, RegisteredHook, Source

DISABLED = ("hooksConfig", "disabled")


def policy_folder(environment: Environment) -> Path:
    return Path(
        environment.platform.pick(
            linux="/etc/gemini-cli",
            macos="/Library/Application Support/GeminiCli",
            windows=r"C:\ProgramData\gemini-cli",
        )
    )


def system_files(environment: Environment) -> tuple[Path, Path]:
    """The defaults, which every other layer outranks, and the settings that outrank them all."""
    variables, cwd = environment.variables, environment.cwd
    settings = cwd / (variables.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or policy_folder(environment) / SETTINGS)
    defaults = cwd / (variables.get("GEMINI_CLI_SYSTEM_DEFAULTS_PATH") or settings.with_name("system-defaults.json"))
    return defaults, settings


def open_to_others(file: Path) -> Path | None:
    """The file, or a folder above it, if anyone but root may write there."""
    if os.name == "nt" or not os.path.exists(file):
        return None
    for path in (file, *file.parents):
        status = path.stat()
        if status.st_uid or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
            return path
    return None


def in_extension(text: str, plugin: Plugin, cwd: Path) -> str:
    for name, value in {
        "extensionPath": plugin.root,
        "workspacePath": cwd,
        "/": os.sep,
        "pathSeparator": os.sep,
    }.items():
        text = text.replace(f"${{{name}}}", str(value))
    return text


def listed_as(hook: RegisteredHook, cwd: Path) -> str:
    """What stands for it in the list of disabled hooks."""
    name, plugin = hook.label or hook.command or "", hook.source.plugin
    return in_extension(name, plugin, cwd) if plugin else name


def decider(layers: Sequence[Source], *keys: str) -> Source | None:
    return next((layer for layer in reversed(layers) if dig(layer.document.data, *keys) is not None), None)


def setting(layers: Sequence[Source], *keys: str) -> object:
    layer = decider(layers, *keys)
    return dig(layer.document.data, *keys) if layer else None
