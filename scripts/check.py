"""Runs the linters and the tests, setting up first if need be.

python3 scripts/check.py           everything
python3 scripts/check.py --lint    the linters alone
python3 scripts/check.py -m fast   other arguments go to pytest
"""

import subprocess
import sys

from bootstrap import CHECKOUT, PROGRAMS, prepare

# mypy skips the code for other systems, and one cache would be rebuilt for each.
MYPY = [["mypy", "--platform", name, "--cache-dir", f".mypy_cache/{name}"] for name in ("linux", "darwin", "win32")]
LINTERS = [["ruff", "check", "."], ["ruff", "format", "--check", "."], *MYPY, ["lint-imports"]]


def passes(program: str, *arguments: str) -> bool:
    print("==", program, *arguments, flush=True)
    return subprocess.call([PROGRAMS / program, *arguments], cwd=CHECKOUT) == 0


if __name__ == "__main__":
    prepare(dev=True)
    checks = list(LINTERS)
    if sys.argv[1:] != ["--lint"]:
        checks.append(["pytest", "-n", "auto", *sys.argv[1:]])
    if failed := [" ".join(check) for check in checks if not passes(*check)]:
        sys.exit(f"Failed: {'; '.join(failed)}")
    print("All checks passed.")
