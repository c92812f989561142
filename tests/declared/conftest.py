import shutil
import subprocess
import sys

import pytest

from tests.lab.variables import WINDOWS


@pytest.fixture(scope="session")
def system_folders(system_folders, tmp_path_factory):
    """Declared hooks look for `python3`, which Windows does not bring."""
    if not WINDOWS:
        return system_folders
    scripts = tmp_path_factory.mktemp("python") / "Scripts"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", scripts.parent], check=True)
    shutil.copy(scripts / "python.exe", scripts / "python3.exe")
    return [*system_folders, scripts]
