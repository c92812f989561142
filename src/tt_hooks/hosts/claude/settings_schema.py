"""Keys that have nothing to do with hooks, but whose wrong value makes Claude Code drop a whole file or plugin."""

from packaging.version import Version

from tt_hooks.hosts.claude import rules
from tt_hooks.hosts.shapes import LIST, NUMBER, OBJECT, SWITCH, TEXT, TEXTS, Shape, object_of, object_with, one_of

_SWITCHES = """
    allowManagedHooksOnly alwaysThinkingEnabled autoCompactEnabled autoMemoryEnabled disableAllHooks
    enableAllProjectMcpServers fastMode includeCoAuthoredBy includeGitInstructions prefersReducedMotion
    promptSuggestionEnabled respectGitignore showThinkingSummaries showTurnDuration skipDangerousModePermissionPrompt
    skipWebFetchPreflight spinnerTipsEnabled syntaxHighlightingDisabled verbose voiceEnabled
"""
_TEXTS = """
    agent apiKeyHelper autoMemoryDirectory awsAuthRefresh awsCredentialExport language model otelHeadersHelper
    outputStyle plansDirectory $schema
"""
_LISTS = "availableModels claudeMdExcludes companyAnnouncements disabledMcpjsonServers enabledMcpjsonServers"
_MODES = one_of("default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions")
_COMMAND = object_with("type", "command", type=one_of("command"), command=TEXT, padding=NUMBER)
_ATTRIBUTION = object_with(commit=TEXT, pr=TEXT)
_SETTINGS = {
    **dict.fromkeys(_SWITCHES.split(), SWITCH),
    **dict.fromkeys(_TEXTS.split(), TEXT),
    **dict.fromkeys(_LISTS.split(), TEXTS),
    **dict.fromkeys(("env", "modelOverrides", "pluginConfigs", "worktree"), OBJECT),
    "autoUpdatesChannel": one_of("latest", "stable", "rc"),
    "cleanupPeriodDays": Shape("a whole number above 0", lambda days: NUMBER.fits(days) and days > 0 and not days % 1),
    "defaultShell": one_of("bash", "powershell"),
    "enabledPlugins": object_of(SWITCH | TEXTS),
    "feedbackSurveyRate": Shape("a number from 0 to 1", lambda rate: NUMBER.fits(rate) and 0 <= rate <= 1),
    "fileSuggestion": _COMMAND,
    "permissions": object_with(
        allow=LIST,
        ask=LIST,
        deny=LIST,
        additionalDirectories=TEXTS,
        defaultMode=_MODES,
        disableBypassPermissionsMode=one_of("disable"),
    ),
    "sandbox": object_with(enabled=SWITCH, autoAllowBashIfSandboxed=SWITCH, excludedCommands=TEXTS, network=OBJECT),
    "skillOverrides": object_of(TEXT),
    "spinnerVerbs": object_with("mode", "verbs", mode=one_of("append", "replace"), verbs=TEXTS),
    "statusLine": _COMMAND,
    "tui": one_of("default", "fullscreen"),
}


def settings_shape(version: Version) -> Shape:
    fields = {**_SETTINGS, "attribution": _ATTRIBUTION}
    if version >= rules.ATTRIBUTION_SWITCH_SINCE:
        fields["attribution"] |= SWITCH
    if version >= rules.FALLBACK_MODELS_SINCE:
        fields["fallbackModel"] = TEXTS
    if version < rules.SKIPS_BAD_MARKETPLACES_SINCE:
        fields["extraKnownMarketplaces"] = object_of(object_with("source", source=OBJECT))
    return object_with(**fields)


def manifest_shape(version: Version) -> Shape:
    name = Shape("a name without spaces", lambda value: TEXT.fits(value) and bool(value) and " " not in value)
    fields = {"name": name, "version": TEXT, "hooks": _paths(".json"), "agents": _paths(".md")}
    fields |= dict.fromkeys(("commands", "skills"), _paths(""))
    if version < rules.SKIPS_BAD_METADATA_SINCE:
        fields |= dict.fromkeys(("description", "homepage", "license", "repository"), TEXT)
        fields |= {"author": object_with("name"), "keywords": TEXTS}
    return object_with("name", **fields)


def _paths(suffix: str) -> Shape:
    def fits(entry: object) -> bool:
        return f"{entry}/".startswith("./") and entry.endswith(suffix) if isinstance(entry, str) else OBJECT.fits(entry)

    expected = "a path that starts with ./" + (suffix and f" and ends in {suffix}")
    return Shape(expected, lambda value: all(map(fits, value if isinstance(value, list) else [value])))
