"""What a test does about a tool that is not there: it skips, except in CI, where that would hide it for good."""

import os
import shutil
import sys

import pytest

IN_CI = bool(os.environ.get("CI"))

# On Linux, CI has every tool.
_IN_CI_ELSEWHERE = {
    "darwin": {"bash", "git", "jq", "node", "pwsh", "python3", "sh", "tmux", "zsh"},
    "win32": {"git", "node", "pwsh"},
}


def require(*programs, path=None):
    for program in programs:
        if not shutil.which(program, path=path):
            missing(program)


def missing(program):
    if sys.platform == "linux" or program in _IN_CI_ELSEWHERE.get(sys.platform, ()):
        unavailable(f"{program} is not installed")
    pytest.skip(f"{program} is not installed")


def unavailable(reason):
    if IN_CI:
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)
