"""`python -m tt_hooks`, or this file by its path."""

import os
import sys

if __name__ == "__main__":
    # Python has put first the current folder, where a repository may hold a click.py, or this one, with its platform/.
    if not (sys.flags.isolated or getattr(sys.flags, "safe_path", False)):
        del sys.path[0]
    if not __package__:
        sys.path.append(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))

    from tt_hooks.cli import main

    main()
