"""The calls to Windows that neither Python nor psutil makes for us."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

_SET_QUOTA_AND_TERMINATE = 0x0101
_READ_DATA, _UNSHARED, _OPEN_EXISTING = 1, 0, 3
_SHARING_VIOLATION = 32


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
    if sys.platform == "win32":
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateFileW.restype = ctypes.c_ssize_t
        handle = kernel.CreateFileW(str(file), _READ_DATA, _UNSHARED, None, _OPEN_EXISTING, 0, None)
        if handle == -1:
            return ctypes.get_last_error() == _SHARING_VIOLATION
        kernel.CloseHandle(ctypes.c_void_p(handle))
    return False
