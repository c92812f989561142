"""Installs this checkout into the running environment with the lowest version of each dependency that it allows.

The `dev` extra would raise some of them, so only the test runner's own packages are added.
"""

import re
import subprocess
import sys

from bootstrap import CHECKOUT

TEST_PACKAGES = ("hypothesis", "pyfakefs", "pytest", "pytest-xdist")


def lowest_versions() -> list[str]:
    # Python 3.10 has no tomllib.
    project = (CHECKOUT / "pyproject.toml").read_text(encoding="utf-8")
    dependencies = project.split("\ndependencies = [")[1].split("\n]")[0]
    return [requirement.replace(">=", "==", 1) for requirement in re.findall(r'^ +"([^"]+)"', dependencies, re.M)]


if __name__ == "__main__":
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    sys.exit(subprocess.call([*install, "--editable", CHECKOUT, *lowest_versions(), *TEST_PACKAGES]))
