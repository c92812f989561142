"""Runs every check, setting up first if need be. Arguments go to pytest: python3 scripts/check.py -k smoke"""

import subprocess
import sys

from bootstrap import CHECKOUT, PROGRAMS, prepare


def passes(program: str, *arguments: str) -> bool:
    print("==", program, *arguments, flush=True)
    return subprocess.call([PROGRAMS / program, *arguments], cwd=CHECKOUT) == 0


if __name__ == "__main__":
    prepare(dev=True)
    checks = [
        ["ruff", "check", "."],
        ["ruff", "format", "--check", "."],
        ["mypy"],
        ["lint-imports"],
        ["pytest", "-n", "auto", *sys.argv[1:]],
    ]
    if failed := [" ".join(check) for check in checks if not passes(*check)]:
        sys.exit(f"Failed: {'; '.join(failed)}")
    print("All checks passed.")
