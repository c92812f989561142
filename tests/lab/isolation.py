"""Runs the session in Linux namespaces: loopback only, its own processes, and none of this machine's policy."""

import functools
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from multiprocessing.connection import Client, Listener

from tests.lab import releases

_FETCHER_VARIABLE = "TT_TEST_FETCHER"
_FETCHER = os.environ.get(_FETCHER_VARIABLE)
ISOLATED = _FETCHER is not None

_UNSHARE = shutil.which("unshare") if sys.platform == "linux" else None
_MOUNT = shlex.quote(shutil.which("mount") or "mount")
_LOOPBACK_UP = (
    "import fcntl, socket, struct; SIOCSIFFLAGS, UP_AND_RUNNING = 0x8914, 0x41; "
    "fcntl.ioctl(socket.socket(), SIOCSIFFLAGS, struct.pack('16sH22x', b'lo', UP_AND_RUNNING))"
)
_SESSION_SETUP = f"""
{shlex.join([sys.executable, "-I", "-S", "-c", _LOOPBACK_UP])}
for policy in /etc/codex /etc/claude-code /etc/github-copilot /etc/gemini-cli; do
    [ ! -d $policy ] || {_MOUNT} -t tmpfs tmpfs $policy
done
trap : INT
"""


def run_isolated(arguments):
    """Runs pytest again inside the namespaces and returns its status; None where they are not to be had.

    This process stays outside, with the network, and fetches hosts when the tests ask for them.
    """
    if ISOLATED or not _UNSHARE:
        return None
    namespaces = ["--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
    # The shell stays as process 1 and reaps orphans.
    prefix = _unshared(namespaces, _SESSION_SETUP, start="")
    if not _works(prefix):
        return None
    with tempfile.TemporaryDirectory() as folder, Listener(os.path.join(folder, "fetcher")) as listener:
        threading.Thread(target=_serve_fetches, args=(listener,), daemon=True).start()
        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the inner session, which reports.
        variables = {**os.environ, _FETCHER_VARIABLE: listener.address}
        command = [*prefix, sys.executable, "-m", "pytest", *arguments]
        with subprocess.Popen(command, env=variables) as session:
            signal.signal(signal.SIGTERM, lambda *_: session.kill())
            return session.wait()


def fetch(host, version):
    if not ISOLATED:
        return releases.fetch(host, version)
    with Client(_FETCHER) as outside:
        outside.send((host, version))
        return outside.recv()


def with_policy(folder):
    """A command prefix under which this folder is laid over /etc, for that command alone."""
    layers = shlex.quote(f"lowerdir={folder}:/etc")
    return _unshared(["--mount"], f"{_MOUNT} -t overlay overlay -o {layers} /etc", start="exec")


@functools.cache
def can_lay_policy():
    with tempfile.TemporaryDirectory(dir=releases.SCRATCH) as folder:
        return ISOLATED and _works(with_policy(folder))


def _unshared(namespaces, setup, start):
    """Anyone but root becomes root for the setup alone, so that file permissions still bind the command."""
    become_root, become_user = [], []
    if os.getuid():
        become_root = ["--map-root-user"]
        become_user = [_UNSHARE, f"--map-user={os.getuid()}", f"--map-group={os.getgid()}"]
    script = f'{setup}\n{start} "$@"\nexit'
    return [_UNSHARE, *become_root, *namespaces, "/bin/sh", "-ec", script, "sh", *become_user]


def _works(prefix):
    return subprocess.run([*prefix, "true"], capture_output=True).returncode == 0


def _serve_fetches(listener):
    with suppress(OSError):
        while True:
            with listener.accept() as inside:
                try:
                    inside.send(releases.fetch(*inside.recv()))
                except OSError as error:
                    inside.send(f"cannot fill the cache of hosts (TT_TEST_CACHE chooses another): {error}")
