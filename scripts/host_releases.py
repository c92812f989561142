"""Prints the variables that choose the hosts' releases: the newest that tt knows, or with --latest, npm's newest."""

import shutil
import subprocess
import sys

from tt_hooks.hosts.claude import rules as claude
from tt_hooks.hosts.codex import rules as codex
from tt_hooks.hosts.copilot import rules as copilot
from tt_hooks.hosts.gemini import rules as gemini

HOSTS = (
    ("TT_TEST_CODEX", "@openai/codex", codex.NEWEST_TESTED),
    ("TT_TEST_CLAUDE", "@anthropic-ai/claude-code", claude.NEWEST_TESTED),
    ("TT_TEST_COPILOT", "@github/copilot", copilot.NEWEST_TESTED),
    ("TT_TEST_GEMINI", "@google/gemini-cli", gemini.NEWEST_TESTED),
)


def latest(package: str) -> str:
    return subprocess.check_output([shutil.which("npm") or "npm", "view", package, "version"], text=True).strip()


if __name__ == "__main__":
    for variable, package, tested in HOSTS:
        print(f"{variable}={latest(package) if '--latest' in sys.argv else tested}")
