"""Denies a forced push. In a declared hook, exit 2 with a reason is a denial on every host."""

import re
import sys

from action import read_action

if re.search(r"\bgit\b.*\bpush\b.*\s(--force|-f)(\s|$)", read_action().command):
    print("Forced pushes are not allowed here. Use --force-with-lease.", file=sys.stderr)
    sys.exit(2)
