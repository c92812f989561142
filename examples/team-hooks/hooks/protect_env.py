"""Denies an edit of a .env file."""

import os
import sys

from action import read_action

for path in read_action().paths:
    if os.path.basename(path) == ".env":
        print(f"{path} holds secrets. Ask the user to change it.", file=sys.stderr)
        sys.exit(2)
