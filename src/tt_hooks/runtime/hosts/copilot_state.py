"""What Copilot CLI's own files say about a folder."""

from .. import jsontext, paths, system
from ..payload import Payload
from ..project import Project, full_path

_MAX_BYTES = 4 * 1024 * 1024


def own_folder() -> str:
    return system.variable("COPILOT_HOME") or f"{system.home()}/.copilot"


def state(own: str) -> Payload:
    """Its config.json, which starts with comments."""
    lines = system.read(f"{own}/config.json", _MAX_BYTES).split(b"\n")
    return Payload(jsontext.decode(b"\n".join([line for line in lines if not line.lstrip().startswith(b"//")])))


def trusts(own: str, folder: str, project: Project) -> bool:
    """Trust in a parent counts, and a linked worktree has that of its main checkout."""
    here = paths.real(full_path(folder))
    starts = [here if f"{here}/".startswith(f"{project.root}/") else project.root, project.main]
    deciding = {_folded(up) for start in starts for up in paths.lineage(start)}
    listed = [paths.absolute(name, own) for name in state(own).texts("trustedFolders") if name]
    return any(_folded(name) in deciding for name in listed)


def _folded(path: str) -> str:
    return path.lower() if system.WINDOWS else path
