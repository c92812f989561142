"""Settings that device management delivers outside an application's own files."""

import getpass
import plistlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tt_hooks.errors import TtError

_MANAGED_PREFERENCES = "/Library/Managed Preferences"


def managed_preferences(domain: str) -> Iterator[tuple[Path, Any]]:
    """The configuration profiles of macOS, for the device and for this user."""
    device = Path(_MANAGED_PREFERENCES)
    if not device.is_dir():
        return
    for folder in (device, device / getpass.getuser()):
        path = folder / f"{domain}.plist"
        try:
            yield path, plistlib.loads(path.read_bytes())
        except FileNotFoundError:
            continue
        except Exception as error:  # plistlib lets its parsers' own errors through.
            raise TtError(f"this managed profile cannot be read ({error})", file=path) from None


def registry_policies(key: str, name: str) -> list[tuple[Path, str]]:
    """A value under Windows's policy keys, for the machine and for this user."""
    found: list[tuple[Path, str]] = []
    if sys.platform == "win32":
        import winreg

        for title, hive in (("HKLM", winreg.HKEY_LOCAL_MACHINE), ("HKCU", winreg.HKEY_CURRENT_USER)):
            path = Path(title, "SOFTWARE", "Policies", key)
            try:
                with winreg.OpenKey(hive, rf"SOFTWARE\Policies\{key}") as opened:
                    found.append((path, str(winreg.QueryValueEx(opened, name)[0])))
            except FileNotFoundError:
                continue
            except OSError as error:
                raise TtError(f"this policy cannot be read ({error.strerror})", file=path) from None
    return found
