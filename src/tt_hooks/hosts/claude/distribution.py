"""Where Claude Code's installers and Claude Desktop put it."""

from tt_hooks.hosts.discovery import Distribution

DISTRIBUTION = Distribution(
    program="claude",
    npm_package="@anthropic-ai/claude-code",
    npm_binary="@anthropic-ai/claude-code-*/claude",
    own_folders=("~/.claude/local",),
    desktop_folders=(
        "~/Library/Application Support/Claude/claude-code/*/claude.app/Contents/MacOS",
        "~/Library/Application Support/Claude/claude-code/*",
        "$APPDATA/Claude/claude-code/*",
        "$LOCALAPPDATA/Packages/Claude_*/LocalCache/Roaming/Claude/claude-code/*",
    ),
    desktop_lacks_users_path=True,
)
