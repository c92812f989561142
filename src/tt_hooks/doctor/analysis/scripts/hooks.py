"""Reads the scripts behind one host's registered hooks, and says what that host sends to each and obeys."""

import os
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from tt_hooks.doctor.analysis.commands.variables import is_expected_from_host
from tt_hooks.doctor.analysis.verdicts import is_guard
from tt_hooks.doctor.context import HostContext
from tt_hooks.hosts import answers
from tt_hooks.hosts.answers import Decision, Outcome
from tt_hooks.hosts.formats import Answers
from tt_hooks.hosts.io import HookIO
from tt_hooks.hosts.matching import MatcherError
from tt_hooks.hosts.model import RegisteredHook, Role
from tt_hooks.hosts.payloads import ScriptRules, Shape
from tt_hooks.manifests.labels import Origin
from tt_hooks.manifests.program import HERE

from . import Facts, Setting, read
from .judging import Answer, Contract

_STOPS = (Role.STOP, Role.SUBAGENT_STOP)
_WRAPPED = (".py", ".js", ".mjs", ".cjs")
_SET_SOMEWHERE = ("ENV_FILE", "PROJECT_DIR", "PLUGIN_ROOT", "PLUGIN_DATA")
_RELAYED = re.compile(r"tt_reason=\$\(\{ (.*); \} 2>&1 >&3", re.DOTALL)
"""The command inside the shell relay of a built plugin, which does not carry its declarations."""
_MOST_NAMES = 50
_MOST_SIBLINGS = 50


class ScriptReader:
    def __init__(self, context: HostContext) -> None:
        self._context = context
        self._done: dict[object, Facts] = {}

    def facts(self, hook: RegisteredHook) -> Facts:
        """`files` holds the local files behind the hook. A command that serves several events is read once."""
        launch = self._context.analyser.analyse(hook).launch
        key = (self._command(hook), launch.cwd, id(launch.variables))
        if key not in self._done:
            self._done[key] = self.reread(hook, lambda setting: setting)
        return self._done[key]

    def reread(self, hook: RegisteredHook, change: Callable[[Setting], Setting]) -> Facts:
        system, launch = self._context.analyser.system, self._context.analyser.analyse(hook).launch
        # A plugin's author does not have its users' programs, and Git Bash brings its own.
        knows_programs = system.is_posix and not self._context.is_uninstalled_plugin

        def is_installed(name: str) -> bool:
            return not knows_programs or bool(system.which(name, launch.variables.get("PATH", os.defpath)))

        sh_is_dash = os.path.basename(system.real_path("/bin/sh")) == "dash"
        setting = Setting(str(launch.cwd), launch.variables, is_installed, launch.varying, sh_is_dash)
        return read(self._command(hook), change(setting))

    def _command(self, hook: RegisteredHook) -> str | tuple[str, ...]:
        """Without tt's own code around a declared script, which would hide its lines."""
        declared = self._context.declaration_of(hook)
        if declared and declared.script_path and declared.script_path.is_file():
            words = (*declared.runner, str(declared.script_path), *declared.args)
            return tuple(word.replace(HERE, str(declared.file.parent)) for word in words)
        launch = self._context.analyser.analyse(hook).launch
        if launch.args is not None:
            return (launch.command, *(_unwrapped(launch.args) if _is_labelled(hook) else launch.args))
        command = launch.command if launch.shell.dialect.is_posix else hook.posix_command
        return relayed[1] if (relayed := _RELAYED.search(command)) else command


class Contracts:
    def __init__(self, context: HostContext, rules: ScriptRules, io: HookIO) -> None:
        self._context, self._host, self._rules, self._io = context, context.host, rules, io
        self._payloads = cache(self._payloads_for)
        self._done: dict[object, Contract] = {}

    def of(self, hook: RegisteredHook, siblings: Sequence[RegisteredHook]) -> Contract:
        """`siblings` run the same script. Hooks that differ only in their commands share a contract."""
        others = tuple(dict.fromkeys((other.event, other.matcher) for other in siblings[:_MOST_SIBLINGS]))
        fails_closed = self._context.analyser.analyse(hook).launch.fails_closed
        key = (hook.event, hook.matcher, hook.source.path, hook.label, hook.options_key, others, fails_closed)
        if key not in self._done:
            contract, relay = self._contract(hook, others, fails_closed), self._host.hook_format.answers.get(hook.event)
            self._done[key] = _behind(relay, contract) if relay and _is_labelled(hook) else contract
        return self._done[key]

    def _contract(self, hook: RegisteredHook, others: Sequence[tuple[str, str | None]], fails_closed: bool) -> Contract:
        host, rules, io = self._host, self._rules, self._io
        event, matchers = host.events[hook.event], host.matchers_on(hook.event)

        awaited = replace(hook, is_async=False, wakes_agent=False)

        def outcome(status: int, stdout: str = "", stderr: str = "") -> Outcome:
            return io.judge(awaited, answers.Answer(status, stdout, stderr), host.rules_version, fails_closed)

        @cache
        def read_answer(text: str) -> Answer:
            read = outcome(0, stdout=text)
            return Answer(read.decision is not Decision.ALLOW, read.invalid_because or read.not_obeyed)

        refusal = outcome(2, stderr="reason")
        blocks = refusal.decision is Decision.BLOCK
        is_before = hook.role in (Role.BEFORE_TOOL, Role.PERMISSION, Role.PROMPT)
        return Contract(
            payloads=self._payloads(hook.event, hook.matcher),
            other_payloads=[payload for other in others for payload in self._payloads(*other)],
            read_answer=read_answer,
            host=host.title,
            blocking_status=2 if blocks or refusal.context else None,
            needs_reason=blocks and outcome(2).decision is not Decision.BLOCK,
            reads_after_failure=io.reads_failed_hooks,
            any_failure_blocks=outcome(1, stderr="reason").decision is Decision.BLOCK,
            is_guard=is_before and (hook.is_async or is_guard(self._context, hook)) and not hook.wakes_agent,
            is_async=hook.is_async,
            hears_plain_text=bool(outcome(0, stdout="text").context),
            takes_context=event.takes_context or hook.role in _STOPS,
            needs_path=hook.event in rules.needs_path,
            tool_key=rules.tool_key if event.on_tools else None,
            is_tool=lambda name: name in matchers.tools or name.startswith(host.hook_format.mcp_prefix.rstrip("_")),
            aliases={alias: tool for tool, aliases in matchers.aliases.items() for alias in aliases},
            repeat_key=rules.repeat_key if hook.role in _STOPS else None,
            is_expected=is_expected_from_host,
            is_set_elsewhere=is_set_somewhere,
            missing_devices=[name for name in rules.missing_devices if _fails_here(name)],
            event_key=rules.event_key,
            examples={**rules.answer_examples, rules.event_key: hook.event},
        )

    def _payloads_for(self, event: str, matcher: str | None) -> list[Mapping[str, Shape]]:
        host = self._host
        if not host.events[event].on_tools:
            return [self._rules.payload(event, "")]
        matchers, formats = host.matchers_on(event), host.hook_format
        known = {*matchers.replaced, *(alias for aliases in matchers.aliases.values() for alias in aliases)}
        # A matcher may name a tool that tt does not know, such as an MCP server's.
        named = [name for name in re.findall(r"[\w-]+", matcher or "")[:_MOST_NAMES] if name not in known]
        mcp = f"{formats.mcp_prefix}server{formats.mcp_separator}tool"
        with suppress(MatcherError):
            tools = [name for name in dict.fromkeys((*matchers.tools, *named, mcp)) if matchers.matches(matcher, name)]
            return [self._rules.payload(event, tool) for tool in tools]
        return []


def _behind(relay: Answers, contract: Contract) -> Contract:
    """A declared script answers to tt's relay, which takes more than the host does."""

    def read_answer(text: str) -> Answer:
        if relay.ignored_denials and re.search(relay.ignored_denials, text):
            return Answer(refuses=True)
        is_context = relay.context and not text.startswith("{")
        is_lifted = relay.top_level_key and f'"{relay.top_level_key}"' in text
        return Answer() if is_context or is_lifted else contract.read_answer(text)

    return replace(
        contract,
        read_answer=read_answer,
        blocking_status=2 if relay.denial else contract.blocking_status,
        needs_reason=contract.needs_reason and not relay.denial,
        any_failure_blocks=contract.any_failure_blocks and not relay.denies_on_failure,
        hears_plain_text=contract.hears_plain_text or bool(relay.context),
    )


def is_set_somewhere(variable: str) -> bool:
    return variable.endswith(_SET_SOMEWHERE)


def _is_labelled(hook: RegisteredHook) -> bool:
    return any(origin.label_of(hook) for origin in Origin)


def _unwrapped(arguments: tuple[str, ...]) -> tuple[str, ...]:
    """tt's own Python or JavaScript around a declared script passes on what that does, but would hide its lines."""
    scripts = (index for index, word in enumerate(arguments) if word.endswith(_WRAPPED) and os.path.isfile(word))
    is_wrapped = any("sys.argv" in word or "process.argv" in word for word in arguments)
    return arguments[next(scripts, 0) :] if is_wrapped else arguments


def _fails_here(device: str) -> bool:
    """Only Linux opens /dev/stdin and its kin anew, which a socket does not allow."""
    return device == "/dev/tty" or sys.platform == "linux"
