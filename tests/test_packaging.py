"""tt runs outside the checkout, under each of its names, however it was installed."""

import shutil
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.lab import CHECKOUT
from tt_hooks import __version__

OFFLINE = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check", "--quiet"]


def copy_of_the_sources(machine):
    sources = machine.root / "sources"
    shutil.copytree(CHECKOUT / "src", sources / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore", ".gitattributes"):
        shutil.copy(CHECKOUT / name, sources)
    return sources


def wheel(machine):
    sources = copy_of_the_sources(machine)
    succeed(machine, sys.executable, "-m", "hatchling", "build", "--target", "wheel", cwd=sources)
    [built] = sources.glob("dist/*.whl")
    return built


def git_url(machine):
    sources = copy_of_the_sources(machine)
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Release"]):
        machine.git(*command, cwd=sources)
    return f"git+{sources.as_uri()}"


def succeed(machine, *command, **options):
    done = machine.run(*command, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def bare_environment(machine):
    """A new environment that borrows our dependencies. Their .pth files are not read, so the checkout stays out."""
    venv = machine.root / "venv"
    succeed(machine, sys.executable, "-m", "venv", "--without-pip", venv)
    programs = venv / ("Scripts" if sys.platform == "win32" else "bin")
    ask = "import sysconfig; print(sysconfig.get_path('purelib'))"
    packages = Path(succeed(machine, programs / "python", "-c", ask).strip())
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return programs, packages


@pytest.mark.parametrize("release", [wheel, git_url])
def test_every_name_runs_outside_the_checkout(machine, release):
    programs, packages = bare_environment(machine)
    python = programs / "python"
    succeed(machine, python, "-m", "pip", "install", "--ignore-installed", *OFFLINE, release(machine))
    shutil.rmtree(machine.root / "sources", ignore_errors=True)

    imported = succeed(machine, python, "-c", "import tt_hooks; print(tt_hooks.__file__)")
    assert Path(imported.strip()).parent == packages / "tt_hooks"
    assert (packages / "tt_hooks" / "py.typed").exists()
    for command in ([programs / "tt"], [programs / "tt-hooks"], [python, "-m", "tt_hooks"]):
        assert __version__ in succeed(machine, *command, "--version")
