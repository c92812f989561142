"""Where Codex's installers and its desktop app put it."""

import os

from tt_hooks.hosts.discovery import Distribution

_IN_APPS = (
    "ChatGPT.app/Contents/Resources/codex-cli/bin",
    "ChatGPT.app/Contents/Resources/codex-cli/CodexCLI.app/Contents/MacOS",
    "ChatGPT.app/Contents/Resources",
    "Codex.app/Contents/Resources",
)

DISTRIBUTION = Distribution(
    program="codex",
    npm_package="@openai/codex",
    npm_binary="@openai/codex-*/vendor/*/bin/codex",
    own_folders=("$LOCALAPPDATA/Programs/OpenAI/Codex/bin",),
    desktop_folders=(
        *(f"{applications}/{folder}" for folder in _IN_APPS for applications in ("/Applications", "~/Applications")),
        # The copy inside the Store's package cannot be started from outside it, so the app unpacks one here.
        "$LOCALAPPDATA/OpenAI/Codex/bin/*",
    ),
    # Even --version writes into Codex's folder, if it has one.
    version_variables={"CODEX_HOME": os.devnull},
)
