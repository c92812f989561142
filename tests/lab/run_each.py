"""Runs tt once for each list of arguments in the JSON on stdin, and prints each one's exit status and output.

Each run is a fork of this process, which saves most of its time: the imports.
Arguments are the numbers of the streams that go to a full disk.
"""

import gc
import json
import os
import signal
import sys

import click

from tt_hooks import cli

SECONDS_PER_RUN = 100


def run(arguments, text, full_streams):
    """In the child this never returns: tt leaves through Python's own exit, which flushes the streams."""
    stdin, to_stdin = os.pipe()
    from_output, output = os.pipe()
    os.write(to_stdin, text.encode())
    os.close(to_stdin)
    child = os.fork()
    if not child:
        os.dup2(stdin, 0)
        os.dup2(output, 1)
        os.dup2(output, 2)
        for number in full_streams:
            os.dup2(os.open("/dev/full", os.O_WRONLY), number)
        signal.alarm(SECONDS_PER_RUN)
        sys.argv[1:] = arguments
        cli.main()
        sys.exit()
    os.close(stdin)
    os.close(output)
    with open(from_output, "rb") as stream:
        shown = stream.read().decode(errors="replace")
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), shown


if __name__ == "__main__":
    # Through a stream of its own, so that each child finds sys.stdin untouched.
    with open(0, "rb", closefd=False) as request:
        calls, text = json.load(request)
    for name in {call[0] for call in calls}:
        cli.tt.get_command(click.Context(cli.tt), name)
    gc.freeze()
    full_streams = [int(number) for number in sys.argv[1:]]
    print(json.dumps([run(call, text, full_streams) for call in calls]))
