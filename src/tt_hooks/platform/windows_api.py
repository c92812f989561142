"""The calls to Windows that neither Python nor psutil makes for us."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

_SET_QUOTA_AND_TERMINATE = 0x0101
_READ_DATA, _WRITE_DATA = 1, 2
_UNSHARED, _SHARED_WITH_ALL = 0, 7
_OPEN_EXISTING = 3
_FOLDERS_TOO = 0x02000000
_ACCESS_DENIED, _SHARING_VIOLATION = 5, 32


@contextmanager
def job_around(pid: int) -> Iterator[None]:
    """On leaving, ends the process and whatever it has started since. Windows itself forgets an orphan's ancestors."""
    with ExitStack() as stack:
        if sys.platform == "win32":
            kernel = ctypes.WinDLL("kernel32")
            kernel.CreateJobObjectW.restype = kernel.OpenProcess.restype = ctypes.c_void_p
            job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
            process = ctypes.c_void_p(kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
            stack.callback(kernel.CloseHandle, job)
            stack.callback(kernel.CloseHandle, process)
            if job and kernel.AssignProcessToJobObject(job, process):
                stack.callback(kernel.TerminateJobObject, job, 1)
        yield


def is_open(file: Path) -> bool:
    """Whether anyone has the file open, which shows in that it cannot be had alone."""
    return _error_on_opening(file, _READ_DATA, _UNSHARED) == _SHARING_VIOLATION


def denies_writing(path: Path) -> bool:
    """Opening checks the ACL and changes nothing. On a folder, the right to write data is the right to add a file."""
    return _error_on_opening(path, _WRITE_DATA, _SHARED_WITH_ALL, _FOLDERS_TOO) == _ACCESS_DENIED


def _error_on_opening(path: Path, access: int, sharing: int, flags: int = 0) -> int | None:
    if sys.platform == "win32":
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateFileW.restype = ctypes.c_ssize_t
        handle = kernel.CreateFileW(str(path), access, sharing, None, _OPEN_EXISTING, flags, None)
        if handle == -1:
            return ctypes.get_last_error()
        kernel.CloseHandle(ctypes.c_void_p(handle))
    return None
