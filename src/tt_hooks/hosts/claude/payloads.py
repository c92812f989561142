"""The keys of Claude Code's payloads. Those of its tools are from the type definitions that it ships."""

from collections.abc import Mapping

from tt_hooks.hosts.payloads import OTHER_KEYS, Field, ScriptRules, Shape, keys

_COMMON = {
    **keys("session_id transcript_path cwd permission_mode prompt_id agent_id agent_type"),
    **keys("model effort context_window", Field.ANY),
}
_STOP = keys("stop_hook_active last_assistant_message") | keys("background_tasks session_crons", Field.ANY)
_CALL = keys("tool_use_id") | keys("tool_input mcp_server", Field.ANY)
# An event that is not listed may have any key.
_EVENTS = {
    "PreToolUse": _CALL,
    "PermissionRequest": _CALL | keys("permission_suggestions", Field.ANY),
    "PostToolUse": _CALL | keys("duration_ms") | keys("tool_response", Field.ANY),
    "PostToolUseFailure": _CALL | keys("duration_ms error is_interrupt"),
    "UserPromptSubmit": keys("prompt session_title"),
    "SessionStart": keys(
        "source session_title context_tokens estimated_cache_write_usd prompt_cache_likely_expired "
        "seconds_since_last_response"
    ),
    "SessionEnd": keys("reason"),
    "Notification": keys("message title notification_type"),
    "Stop": _STOP,
    "SubagentStart": {},
    "SubagentStop": _STOP | keys("agent_transcript_path"),
    "PreCompact": keys("trigger custom_instructions"),
    "PostCompact": keys("trigger compact_summary"),
}
_SHELL = keys("command description timeout run_in_background dangerouslyDisableSandbox")
_INPUTS = {
    "Bash": _SHELL,
    "PowerShell": _SHELL,
    "Edit": keys("file_path old_string new_string replace_all"),
    "Write": keys("file_path content"),
    "Read": keys("file_path offset limit pages allow_large"),
    "NotebookEdit": keys("notebook_path cell_id new_source cell_type edit_mode"),
    "Glob": keys("pattern path"),
    "Grep": keys("pattern path glob output_mode context type head_limit offset multiline -A -B -C -n -i -o"),
    "WebFetch": keys("url prompt offset"),
    "WebSearch": keys("query allowed_domains blocked_domains"),
    "Skill": keys("skill args"),
}
_CHANGE = keys("filePath originalFile userModified") | keys("structuredPatch gitDiff staged", Field.ANY)
_RESPONSES = {
    "Bash": keys(
        "stdout stderr interrupted isImage rawOutputPath backgroundTaskId backgroundedByUser assistantAutoBackgrounded "
        "dangerouslyDisableSandbox returnCodeInterpretation noOutputExpected structuredContent persistedOutputPath "
        "persistedOutputSize staleReadFileStateHint ghRateLimitHint timedOutAfterMs backgroundCwdHint "
        "backgroundEndsWithFinalResponse gitOperation backgroundWakesOwner",
        Field.ANY,
    ),
    "Edit": _CHANGE | keys("oldString newString replaceAll"),
    "Write": _CHANGE | keys("type content"),
}
_NO_EXIT_CODE = "No status is sent: a command that fails fires PostToolUseFailure instead."


def _payload(event: str, tool: str) -> Mapping[str, Shape]:
    payload = {**_COMMON, **_EVENTS.get(event, {OTHER_KEYS: Field.ANY}), "hook_event_name": event}
    if tool:
        payload |= {"tool_name": tool, "tool_input": _INPUTS.get(tool, Field.ANY)}
    if "tool_response" in payload:
        payload["tool_response"] = _RESPONSES.get(tool, Field.ANY)
    return payload


SCRIPT_RULES = ScriptRules(
    payload=_payload,
    event_key="hookEventName",
    tool_key="tool_name",
    repeat_key="stop_hook_active",
    needs_path=("WorktreeCreate",),
    # Its hooks get sockets as their streams, and no terminal.
    missing_devices=("/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/tty"),
    answer_examples={
        "continue": True,
        "suppressOutput": False,
        "decision": "block",
        "permissionDecision": "deny",
        "updatedInput": {},
    },
    context_key="hookSpecificOutput.additionalContext",
    instead={
        **dict.fromkeys(("tool_output", "tool_result"), "Read `tool_response`."),
        **dict.fromkeys(("exit_code", "exitCode"), _NO_EXIT_CODE),
        "user_prompt": "Read `prompt`.",
    },
)
