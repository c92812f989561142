"""What Copilot CLI needs from an entry that was written for Claude Code."""

from tt_hooks.hosts.formats import Answers, Guest

_BLOCK = '{"decision": "block", "reason": "%s"}'
_CONTEXT_KEY = "additionalContext"
_ENVELOPE_KEY = "hookSpecificOutput"
_CONTEXT = f'{{"{_CONTEXT_KEY}": "%s"}}'
_CLAUDES_DENIALS = '"(decision|behavior)": *"(block|deny)"'

GUEST = Guest(
    name="copilot",
    posix_field="bash",
    windows_field="powershell",
    project_variable="COPILOT_PROJECT_DIR",
    mcp_tool="{server}-{tool}",
    answers={
        "PreToolUse": Answers(
            denial='{"permissionDecision": "deny", "permissionDecisionReason": "%s"}',
            denies_on_failure=True,
            ignored_denials=_CLAUDES_DENIALS,
        ),
        "PermissionRequest": Answers(
            denial='{"behavior": "deny", "message": "%s"}',
            ignores_exit_2=True,
            denies_on_failure=True,
            ignored_denials=_CLAUDES_DENIALS,
        ),
        "SessionStart": Answers(context=_CONTEXT, top_level_key=_CONTEXT_KEY, envelope_key=_ENVELOPE_KEY),
        "UserPromptSubmit": Answers(
            denial=_BLOCK, ignores_exit_2=True, context=_CONTEXT, top_level_key=_CONTEXT_KEY, envelope_key=_ENVELOPE_KEY
        ),
        "PostToolUse": Answers(
            denial=_BLOCK, ignores_exit_2=True, top_level_key=_CONTEXT_KEY, envelope_key=_ENVELOPE_KEY
        ),
        **dict.fromkeys(("Stop", "SubagentStop"), Answers(denial=_BLOCK, ignores_exit_2=True)),
    },
)
