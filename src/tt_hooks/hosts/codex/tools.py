"""The tools whose names, or presence, depend on Codex's settings."""

import re
from collections.abc import Sequence
from typing import Any

from tt_hooks.documents import dig
from tt_hooks.hosts.codex.rules import NEW_SPAWN_TOOL
from tt_hooks.hosts.model import Renamed, Source

_NEW_MODELS = re.compile(r"gpt-(?:6|5\.6-(?:sol|terra))")


def renamed_tools(settings: Sequence[Source]) -> dict[str, Renamed]:
    def setting(*keys: str) -> Any:
        values = (dig(source.document.data, *keys) for source in reversed(settings))
        return next((value for value in values if value is not None), None)

    renamed, model = {}, setting("model")
    if model is None or _NEW_MODELS.match(str(model)):
        reason = f"with {model or 'the default model'}, the tool that starts a subagent is `{NEW_SPAWN_TOOL}`"
        renamed["spawn_agent"] = Renamed(NEW_SPAWN_TOOL, reason, f"Add `|{NEW_SPAWN_TOOL}`.")
    if setting("tools", "update_plan", "enabled") is not True:
        advice = "Set `enabled = true` under [tools.update_plan] in config.toml."
        renamed["update_plan"] = Renamed(None, "the model is not offered `update_plan`", advice)
    return renamed
