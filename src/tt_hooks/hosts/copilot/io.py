"""How Copilot CLI talks to a hook. Every run of tt imports this, so the work is in modules that load late."""

from typing import Any

from packaging.version import Version

from tt_hooks.hosts.actions import Action, ToolCall
from tt_hooks.hosts.answers import Answer, Outcome
from tt_hooks.hosts.copilot.rules import CAMEL_CASE, CLAUDES_NAMES, OWN_NAMES, PASCAL_CASE
from tt_hooks.hosts.io import HookIO, Payload, SampleSession
from tt_hooks.hosts.model import RegisteredHook


class CopilotIO(HookIO):
    tools: tuple[str, ...] = (*OWN_NAMES, *CLAUDES_NAMES)
    agent_type = "general-purpose"
    waits_for_output = True
    blocks_without_reason = True
    reads_failed_hooks = False
    runs_in_untrusted_folders = True

    def judge(self, hook: RegisteredHook, answer: Answer, version: Version, fails_closed: bool = False) -> Outcome:
        from tt_hooks.hosts.copilot.answers import judge

        return judge(hook, answer)

    def heard(self, event: str, outcomes: list[Outcome]) -> list[Outcome]:
        from tt_hooks.hosts.copilot.answers import heard

        return heard(event, outcomes)

    def payload(
        self, event: str, subject: str, sample: SampleSession, call: ToolCall | None = None
    ) -> dict[str, Any] | None:
        from tt_hooks.hosts.copilot import samples

        return samples.payload(event, subject, sample, call)

    def calls(self, action: Action, sample: SampleSession) -> list[ToolCall]:
        from tt_hooks.hosts.copilot import samples

        return samples.calls(action, sample)

    def describes(self, payload: Payload) -> tuple[str, str]:
        keys = ("tool_name", "toolName", "trigger", "notification_type", "agent_type", "agentType")
        subject = next((payload[key] for key in keys if key in payload), "")
        event = payload.get("hook_event_name") or payload.get("hookName") or ""
        if not event and "toolArgs" in payload:
            after = {"toolResult": "postToolUse", "error": "postToolUseFailure"}
            event = next((name for key, name in after.items() if key in payload), "preToolUse")
        return str(event), str(subject)

    def respelt(self, event: str, payload: Payload) -> dict[str, Payload]:
        from tt_hooks.hosts.copilot import samples

        other = CAMEL_CASE.get(event) or PASCAL_CASE.get(event)
        return {other: samples.in_dialect(other, payload)} if other else {}

    def continued(self, payload: dict[str, Any]) -> dict[str, Any]:
        return payload | {"stop_hook_active": True}

    def payload_caveat(self, payload: Payload, script: str) -> str | None:
        if "toolName" in payload and "tool_input" in script and "toolArgs" not in script:
            return "this spelling of the event sends `toolName` and `toolArgs`, not `tool_input`"
        given = payload.get("tool_input", payload.get("toolArgs"))
        if isinstance(given, str):
            return "some models edit with apply_patch, whose whole input is the text of a patch"
        if isinstance(given, dict) and "path" in given and "file_path" in script:
            return "Copilot CLI sends `path`, not `file_path`"
        return None
