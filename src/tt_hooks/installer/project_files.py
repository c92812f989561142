"""Where a project's declarations stand. Every run of the doctor asks, so this imports next to nothing."""

import os
from pathlib import Path

from tt_hooks.environment import Environment
from tt_hooks.runtime.project import PROJECT_FILE

FILE_NAME = PROJECT_FILE


def find_project_file(environment: Environment) -> Path | None:
    """The nearest one, up to the root of the repository. Outside a repository, up to the home folder."""
    here = environment.cwd
    if environment.project.is_repository:
        folders = environment.folders_from_root[::-1]
    else:
        folders = [here, *(folder for folder in here.parents if environment.home in folder.parents)]
    return next((folder / FILE_NAME for folder in folders if os.path.lexists(folder / FILE_NAME)), None)
