"""Runs tt from this checkout, setting it up first if need be: python3 scripts/run.py doctor"""

import signal
import subprocess
import sys

from bootstrap import PYTHON, prepare

if __name__ == "__main__":
    prepare(dev=False)
    # Ctrl-C reaches tt too, which must be left to roll back.
    signal.signal(signal.SIGINT, lambda *_: None)
    # Not `-m`, which would import from the folder that the user stands in.
    sys.exit(subprocess.call([PYTHON.with_stem("tt-hooks"), *sys.argv[1:]]))
