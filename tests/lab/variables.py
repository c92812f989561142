"""The whole environment of a scratch user: nothing of the real one's comes through but the system's own programs."""

import os
import shutil
from pathlib import Path

from tests.lab.releases import COPILOT, GEMINI, HOSTS, SCRATCH

WINDOWS = os.name == "nt"
WINE = WINDOWS and "WINECONFIGDIR" in os.environ

_SYSTEM_NAMES = ("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "PROGRAMFILES", "PROGRAMDATA", "OS")
_SYSTEM = {name: os.environ[name] for name in _SYSTEM_NAMES if name in os.environ}
_PROGRAMS = (*HOSTS, *COPILOT, *GEMINI)
_TOOLS = ("git", "pwsh", "powershell", "cmd", "zsh", "jq", "tmux", "node")
_TOOL_FOLDERS = [Path(found).parent for tool in _TOOLS if (found := shutil.which(tool))]


def system_path(mirrors):
    """Folders with the system's programs and no host. One that holds a host is mirrored without it."""
    folders = []
    for folder in dict.fromkeys([*([] if WINDOWS else [Path("/usr/bin"), Path("/bin")]), *_TOOL_FOLDERS]):
        if not any(shutil.which(host, path=folder) for host in _PROGRAMS):
            folders.append(folder)
        elif not WINDOWS:
            folders.append(mirrors / str(len(folders)))
            folders[-1].mkdir()
            for program in folder.iterdir():
                if program.name not in _PROGRAMS:
                    (folders[-1] / program.name).symlink_to(program)
    return folders


def scratch_variables(home, temporary, path):
    variables = {
        "HOME": home,
        "PATH": os.pathsep.join(map(str, path)),
        "LANG": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
        "TT_HOSTS_ON_PATH_ONLY": "1",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        # Its first start unpacks 235 MB, so each user's machines share that.
        "COPILOT_CACHE_HOME": SCRATCH / f"tt-copilot-{0 if WINDOWS else os.getuid()}",
        **dict.fromkeys(("TMPDIR", "CLAUDE_CODE_TMPDIR", "XDG_RUNTIME_DIR"), temporary),
    }
    if WINDOWS:
        roaming, local = home / "AppData" / "Roaming", home / "AppData" / "Local"
        variables |= {
            **_SYSTEM,
            **dict.fromkeys(("TEMP", "TMP"), temporary),
            "USERNAME": "user",
            "USERPROFILE": home,
            "APPDATA": roaming,
            "LOCALAPPDATA": local,
            # Codex and platformdirs ask Windows for the profile's folders, whatever the variables above say.
            "CODEX_HOME": home / ".codex",
            "WIN_PD_OVERRIDE_APPDATA": roaming,
            "WIN_PD_OVERRIDE_LOCAL_APPDATA": local,
        }
    return {name: str(value) for name, value in variables.items()}
