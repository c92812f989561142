"""Windows has no process groups and forgets an orphan's ancestors. A job object keeps hold of them all."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_SET_QUOTA_AND_TERMINATE = 0x0101


@contextmanager
def job_around(pid: int) -> Iterator[None]:
    """On leaving, ends the process and whatever it has started since, if the system lets it join a job."""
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
