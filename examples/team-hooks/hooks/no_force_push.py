"""Denies a forced push. Both hosts send a shell call in this shape, and take exit 2 with a reason as a denial."""

import json
import re
import sys

command = json.load(sys.stdin)["tool_input"]["command"]
if re.search(r"\bgit\b.*\bpush\b.*\s(--force|-f)(\s|$)", command):
    print("Forced pushes are not allowed here. Use --force-with-lease.", file=sys.stderr)
    sys.exit(2)
