import subprocess
import sys

import psutil
import pytest

from tests.lab.variables import WINDOWS
from tt_hooks.platform.scratch import descendants_ended

SLEEP = [sys.executable, "-c", "import time; time.sleep(60)"]
DETACH = f"import subprocess as s; print(s.Popen({SLEEP}, env={{}}, start_new_session=True).pid, flush=True); input()"


@pytest.mark.skipif(WINDOWS, reason="a job holds the family there")
def test_a_detached_process_with_no_mark_is_ended_and_a_bystander_is_not(machine):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with machine.start(sys.executable, "-c", DETACH, **pipes) as hook, machine.start(*SLEEP) as bystander:
        with descendants_ended(hook.pid):
            daemon = psutil.Process(int(hook.stdout.readline()))
        # The pipe ends only when the daemon, which holds it too, has.
        assert hook.communicate(timeout=30)[0] == b""
        assert not daemon.is_running() or daemon.status() != psutil.STATUS_SLEEPING
        assert bystander.poll() is None
        bystander.kill()
