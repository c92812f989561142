"""Keeps a virtual environment with this checkout installed in it: .venv, or the folder that TT_VENV names."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
VENV = Path(os.environ.get("TT_VENV") or CHECKOUT / ".venv").absolute()
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")


def prepare(*, dev: bool) -> None:
    """Adds what is missing and never replaces an environment, which may be in use."""
    full, plain = VENV / "installed-dev", VENV / "installed"
    wanted = _fingerprint()
    stamps = [full] if dev else [plain, full]
    if PYTHON.exists() and any(stamp.exists() and stamp.read_text() == wanted for stamp in stamps):
        return
    print(f"Setting up {VENV}", file=sys.stderr)
    if not PYTHON.exists() or subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode:
        _run(sys.executable, "-m", "venv", VENV)
    _run(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", ".[dev]" if dev else ".")
    stamps[0].write_text(wanted)


def _fingerprint() -> str:
    """Changes when the checkout moves or its requirements change, but not with a tool's settings."""
    requirements = (CHECKOUT / "pyproject.toml").read_bytes().partition(b"\n[tool.")[0]
    return hashlib.sha256(bytes(CHECKOUT) + requirements).hexdigest()


def _run(*command: "str | Path") -> None:
    # Stdout is kept for tt, whose JSON must stand alone there.
    if subprocess.run(command, cwd=CHECKOUT, stdout=sys.stderr).returncode:
        sys.exit(f"Could not set up {VENV}. It needs Python 3.10 or newer, with the venv module.")


if __name__ == "__main__":
    prepare(dev=True)
