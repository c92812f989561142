"""Every finding id. They are public: scripts and users' configs name them."""

OF_AN_INSTALL = ("routes", "runtime", "trust", "session-live", "last-fired", "python", "storage", "capture")
ABOUT_TT = (
    "tt-not-installed",
    "skill",
    "console",
    "tt-config",
    "host-version",
    "other-hooks",
    "check-crashed",
    "host-not-starting",
    "path-unusable",
)
DECLARED = ("declaration-invalid", "declaration-out-of-step", "plugin-version")
LEARNINGS = ("learnings", "learnings-untrusted", "learnings-instructions", "learning-invalid", "learning-secret")
NOT_LOADED = (
    *("hook-untrusted", "hook-modified", "trust-shifted", "project-untrusted", "config-unparseable", "config-rejected"),
    *("entry-ignored", "event-unknown", "field-ignored", "file-not-read", "hooks-disabled", "policy-blocks-hooks"),
    *("plugin-missing", "plugin-manifest-invalid", "flag-deprecated"),
)
NOT_FIRED = (
    "matcher-invalid",
    "matcher-never-matches",
    "not-analysed",
    "hook-duplicated",
    "timeout-implausible",
    "timeout-capped",
)
NOT_STARTED = (
    *("script-missing", "program-missing", "path-unquoted", "path-relative", "variable-unset", "script-not-executable"),
    *("script-crlf", "shell-syntax", "path-version-pinned", "path-not-portable", "command-not-analysed"),
)
WHEN_RUN = (
    *("run-crashes", "run-blocks", "stop-loops", "output-invalid", "output-too-long", "run-times-out", "run-slow"),
    *("run-encoding", "run", "run-total"),
)
ON_WINDOWS = (
    *("windows-backslashes", "windows-wrong-shell", "windows-quoted-program", "windows-store-python"),
    *("windows-exit-code-lost", "windows-cmd-shim", "windows-wsl-bash", "matcher-misses-powershell"),
)
IDS = (*OF_AN_INSTALL, *ABOUT_TT, *DECLARED, *LEARNINGS, *NOT_LOADED, *NOT_FIRED, *NOT_STARTED, *WHEN_RUN, *ON_WINDOWS)
