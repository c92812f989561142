"""Settings that have nothing to do with hooks, but whose wrong value keeps Codex from starting."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from packaging.version import Version

from tt_hooks.documents import Document, dig, table_at
from tt_hooks.hosts.settings_rules import SettingsRules
from tt_hooks.hosts.shapes import SWITCH, TEXT, Mistake, object_of, object_with, one_of

SETTINGS_RULES = SettingsRules(Path(__file__).with_name("settings_rules.json"))

_FOR_HOOKS = object_with(
    hooks=object_with(state=object_of(object_with(enabled=SWITCH, trusted_hash=TEXT))),
    features=object_with(hooks=SWITCH, codex_hooks=SWITCH, plugins=SWITCH),
    projects=object_of(object_with(trust_level=one_of("trusted", "untrusted"))),
    plugins=object_of(object_with(enabled=SWITCH)),
)
# Codex takes these out of a project's file before it looks at them.
_NOT_FROM_PROJECTS = (
    *("profile", "profiles", "model_provider", "model_providers", "notify", "otel", "openai_base_url"),
    *("chatgpt_base_url", "apps_mcp_product_sku", "experimental_realtime_ws_base_url"),
)
_BUILT_IN_PROVIDERS = ("openai", "ollama", "lmstudio")


def file_mistakes(config: Any, version: Version, from_project: bool) -> Iterator[Mistake]:
    config = {key: value for key, value in table_at(config).items() if not (from_project and key in _NOT_FROM_PROJECTS)}
    own = list(_FOR_HOOKS.mistakes(config))
    yield from own
    # A few features take a table of options, and some of those are not shown until they are set.
    features = {name: value for name, value in table_at(config, "features").items() if not isinstance(value, dict)}
    measured = SETTINGS_RULES.mistakes(config | {"features": features}, version)
    yield from (mistake for mistake in measured if all(mistake.keys != other.keys for other in own))
    for name, provider in table_at(config, "model_providers").items():
        if name in _BUILT_IN_PROVIDERS:
            yield Mistake(("model_providers", name), f"the provider `{name}` is built in", "Give yours another name.")
        elif dig(provider, "wire_api") == "chat":
            keys = ("model_providers", name, "wire_api")
            yield Mistake(keys, '`wire_api = "chat"` is no longer supported', 'Write "responses".')


def merged_mistakes(configs: Sequence[Document], own: Sequence[Document]) -> Iterator[tuple[Document, Mistake]]:
    """What shows only once the files are laid over each other. `own` leaves out the project's."""
    if (config := _decider(own, "profile")) is not None:
        advice = "Remove that line, and start Codex with `--profile NAME`, which reads NAME.config.toml."
        yield config, Mistake(("profile",), "a top-level `profile` is no longer supported", advice)
    if (config := _decider(configs, "approval_policy")) and config.data["approval_policy"] == "untrusted":
        problem = '`approval_policy = "untrusted"` is no longer supported'
        yield config, Mistake(("approval_policy",), problem, "Remove that line.")
    if (config := _decider(own, "model_provider")) and isinstance(name := config.data["model_provider"], str):
        is_built_in = name in _BUILT_IN_PROVIDERS or name.startswith("amazon-bedrock")
        if not (is_built_in or _decider(own, "model_providers", name)):
            advice = f"Add [model_providers.{name}], or remove that line."
            yield config, Mistake(("model_provider",), f"no model provider is called `{name}`", advice)
    servers = {name: config for config in configs for name in table_at(config.data, "mcp_servers")}
    for name, config in servers.items():
        if not any(_decider(configs, "mcp_servers", name, key) for key in ("command", "url")):
            problem = f"the MCP server `{name}` has neither a `command` nor a `url`"
            yield config, Mistake(("mcp_servers", name), problem, "Add one, or remove the table.")


def _decider(configs: Sequence[Document], *keys: str) -> Document | None:
    return next((config for config in reversed(configs) if dig(config.data, *keys) is not None), None)
