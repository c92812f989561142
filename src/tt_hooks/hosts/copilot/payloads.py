"""The keys of Copilot CLI's payloads."""

from collections.abc import Mapping

from tt_hooks.hosts.copilot.rules import CAMEL_CASE, CLAUDES_NAMES
from tt_hooks.hosts.copilot.samples import KEEP_CAMEL_CASE, SNAKE_CASE
from tt_hooks.hosts.payloads import OTHER_KEYS, Field, ScriptRules, Shape, keys

_COMMON = keys("sessionId timestamp cwd agentId agentType parentAgentId")
_STOP = keys("transcriptPath stopReason stop_hook_active")
# An event that is not listed may have any key.
_EVENTS: dict[str, dict[str, Shape]] = {
    "sessionStart": keys("source initialPrompt"),
    "userPromptSubmitted": keys("prompt"),
    "userPromptTransformed": keys("prompt transformedPrompt"),
    "preToolUse": {},
    "permissionRequest": keys("hookName toolName") | keys("toolInput permissionSuggestions", Field.ANY),
    "postToolUse": keys("toolResult", Field.ANY),
    "postToolUseFailure": keys("error"),
    "agentStop": _STOP,
    "subagentStart": keys("transcriptPath agentName agentDisplayName agentDescription"),
    "subagentStop": _STOP | keys("agentName agentDisplayName agent_display_name response"),
    "preCompact": keys("transcriptPath trigger customInstructions"),
    "sessionEnd": keys("reason"),
}
_INPUTS: dict[str, Shape] = {
    "Read": keys("path view_range forceReadLargeFiles", Field.ANY),
    "Write": keys("path file_text"),
    "Edit": keys("path old_str new_str"),
}


def _payload(event: str, tool: str) -> Mapping[str, Shape]:
    own_name = CAMEL_CASE.get(event, event)
    payload = {**_COMMON, **_EVENTS.get(own_name, {OTHER_KEYS: Field.ANY})}
    if tool and own_name != "permissionRequest":
        payload |= {"toolName": tool, "toolArgs": _INPUTS.get(CLAUDES_NAMES.get(tool, tool), Field.ANY)}
    if event not in CAMEL_CASE:
        return payload
    if event in KEEP_CAMEL_CASE:
        return payload | keys("agent_id agent_type parent_agent_id")
    return {SNAKE_CASE.get(key, key): shape for key, shape in payload.items()} | {"hook_event_name": event}


SCRIPT_RULES = ScriptRules(
    payload=_payload,
    event_key="hookEventName",
    tool_key="tool_name",
    repeat_key="stop_hook_active",
    answer_examples={"decision": "block", "permissionDecision": "deny", "behavior": "deny"},
    context_key="additionalContext",
    instead={
        "file_path": "Read `path` too, which is what Copilot CLI sends.",
        "content": "Read `file_text` too, which is what Copilot CLI sends.",
        "new_string": "Read `new_str` too, which is what Copilot CLI sends.",
        "tool_response": "Read `tool_result` too, which is what Copilot CLI sends.",
        "tool_name": "Read `toolName`, or spell the event in PascalCase.",
        "tool_input": "Read `toolArgs`, or spell the event in PascalCase.",
        "toolName": "Read `tool_name`, or spell the event in camelCase.",
        "toolArgs": "Read `tool_input`, or spell the event in camelCase.",
    },
)
