"""Variables that hooks expect and do not get."""

import re

from tt_hooks.doctor.analysis.commands.model import Problem
from tt_hooks.findings import Fix, Id
from tt_hooks.hosts import HOST_TYPES

HOST_PREFIXES = tuple(host.variable_prefix for host in HOST_TYPES)
_FILE_PATH_QUERY = next(filter(None, (host.hook_format.file_path_query for host in HOST_TYPES)))
_PREFIX = f"({'|'.join(HOST_PREFIXES)})"
_EXPECTED_FROM_HOST = re.compile(
    rf"{_PREFIX}?(PROJECT_(DIR|ROOT)|PLUGIN_(ROOT|DATA|DIR)|TOOL_(NAME|INPUT|OUTPUT|RESULT|RESPONSE|ARG|PARAM)\w*"
    rf"|FILE_PATHS?|SESSION_ID|THREAD_ID|USER_PROMPT|TRANSCRIPT_PATH)|{_PREFIX}"
    rf"(FILES?|PROMPT|NOTIFICATION|MESSAGE|ENV_FILE|CODE_SESSION_ID)"
)


def is_expected_from_host(name: str) -> bool:
    """Whether this is a name that people take the host to set, rather than one of their own."""
    return bool(_EXPECTED_FROM_HOST.fullmatch(name))


def unset_variable(name: str, stops: bool) -> Problem:
    if "PLUGIN_OPTION_" in name:
        advice = "Save a value for this option of the plugin: a hook does not get its default."
    elif not is_expected_from_host(name):
        advice = "Set it where the host is started, or write the path out."
    elif name.endswith("ENV_FILE"):
        advice = "Move this to a hook for the start of a session, on a host that gives it that file."
    elif name.endswith(("SESSION_ID", "THREAD_ID")):
        advice = "Read the value from the JSON on stdin, for instance with `jq -r .session_id`."
    elif "PROJECT_" in name:
        advice = 'Use "$(git rev-parse --show-toplevel)" instead.'
    elif "PLUGIN_" in name:
        advice = "Write the path out, or use the variable that this host gives to its plugins."
    else:
        advice = f"Read the value from the JSON on stdin, for instance with `jq -r {_FILE_PATH_QUERY}`."
    return Problem(Id.VARIABLE_UNSET, f"${name} is not set for this hook", Fix(advice), stops, name)
