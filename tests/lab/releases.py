"""The makers' own builds of the hosts, fetched from npm into a cache when a test first needs them."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from tt_hooks.hosts.claude import rules as claude
from tt_hooks.hosts.codex import rules as codex
from tt_hooks.hosts.copilot import rules as copilot
from tt_hooks.hosts.gemini import rules as gemini

NEWEST = {
    "codex": os.environ.get("TT_TEST_CODEX", str(codex.NEWEST_TESTED)),
    "claude": os.environ.get("TT_TEST_CLAUDE", str(claude.NEWEST_TESTED)),
}
MIDDLE = {"codex": "0.166.0", "claude": "2.1.240"}
OLDEST = {"codex": str(codex.OLDEST_TESTED), "claude": str(claude.EXEC_FORM_SINCE)}
HOSTS = tuple(NEWEST)
COPILOT = {"copilot": os.environ.get("TT_TEST_COPILOT", str(copilot.NEWEST_TESTED))}
GEMINI = {"gemini": os.environ.get("TT_TEST_GEMINI", str(gemini.NEWEST_TESTED))}

# Codex's sandbox may write to /tmp, which would hide what it cannot do to a home.
SCRATCH = Path("/var/tmp" if os.name == "posix" and os.access("/var/tmp", os.W_OK) else tempfile.gettempdir()).resolve()
CACHE = Path(os.environ.get("TT_TEST_CACHE") or SCRATCH / "tt-lab").absolute()

_PACKAGES = {
    "codex": ("@openai/codex", "@openai/codex-*/vendor/*/bin/codex"),
    "claude": ("@anthropic-ai/claude-code", "@anthropic-ai/claude-code-*/claude"),
    "copilot": ("@github/copilot", "@github/copilot-*/copilot"),
    "gemini": ("@google/gemini-cli", ".bin/gemini"),
}
# npm needs the user's registry, proxy and certificates, which the tests themselves never see.
_USER_VARIABLES = dict(os.environ)


def cached_binary(host, version):
    pattern = _PACKAGES[host][1] + (".exe" if os.name == "nt" else "")
    # Where npm also unpacks a variant for another C library, its name is the longer one.
    return min((CACHE / f"{host}-{version}" / "node_modules").glob(pattern), key=lambda p: len(str(p)), default=None)


def fetch(host, version):
    """Puts a release in the cache, whole or not at all. Returns what went wrong, if anything."""
    from filelock import FileLock

    release = f"{_PACKAGES[host][0]}@{version}"
    npm = shutil.which("npm", path=_USER_VARIABLES.get("PATH"))
    if not npm:
        return f"npm is not installed, so {release} cannot be fetched"
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / f"{host}-{version}.lock"), tempfile.TemporaryDirectory(dir=CACHE) as staging:
        if cached_binary(host, version):
            return None
        prefix = Path(staging, "release")
        prefix.mkdir()
        options = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier", "--prefix", prefix]
        command = [npm, "install", *options, "--cache", Path(staging, "downloads"), release]
        done = subprocess.run(command, env=_USER_VARIABLES, capture_output=True, encoding="utf-8", errors="replace")
        if done.returncode:
            return f"npm could not fetch {release}: {done.stderr[-500:]}"
        shutil.rmtree(CACHE / f"{host}-{version}", ignore_errors=True)
        prefix.rename(CACHE / f"{host}-{version}")
    return None if cached_binary(host, version) else f"{release} has no build for this system"
