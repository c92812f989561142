"""One spelling in `tools` reaches the tool on every host."""

import json
import sys

import pytest

from tests.declared.support import CODEX_FILE, GUARD, findings_of_note, fired, groups, install_declared, review
from tests.lab import COPILOT, NEWEST, OLDEST
from tests.setups import posix_only
from tt_hooks.hosts.fake_model import Call, Shell

SERVER = """\
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    about = {"name": "docs", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": about}
    tools = {"tools": [{"name": "get-doc", "description": "Gets it", "inputSchema": {"type": "object"}}]}
    result = {"initialize": hello, "tools/list": tools, "tools/call": {"content": []}}.get(request["method"], {})
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""
CALLS = {
    "codex": Call("get_doc", {}, "mcp__my_docs"),
    "claude": Call("mcp__my-docs__get-doc", {}),
    "copilot": Call("my-docs-get-doc", {}),
}


@posix_only
@pytest.mark.parametrize(("host", "version"), [*NEWEST.items(), *OLDEST.items(), *COPILOT.items()])
@pytest.mark.real_host
def test_an_mcp_tool_with_hyphens_reaches_its_hooks(make_machine, host, version):
    machine = make_machine(hosts={host: version})
    script = str(machine.write("home/server.py", SERVER))
    servers = {"mcpServers": {"my-docs": {"command": sys.executable, "args": [script]}}}
    machine.write("home/.copilot/mcp-config.json", servers)
    table = f"[mcp_servers.my-docs]\ncommand = {json.dumps(sys.executable)}\nargs = {json.dumps([script])}\n"
    machine.write("home/.codex/config.toml", f"{table}required = true\n")
    matching = ["mcp", "mcp__my-docs", "mcp__my-docs__get-doc"]
    tools = [*matching, "mcp__other", "mcp__my-docs__put-doc"]
    install_declared(machine, *({**GUARD, "name": tool, "tools": [tool], "args": [tool]} for tool in tools))
    review(machine, host)
    flags = ["--mcp-config", json.dumps(servers)] if host == "claude" else []
    machine.turn(host, [Shell("true"), CALLS[host]], flags=flags)
    assert sorted(record["args"][0] for record in fired(machine)) == matching
    if host != "copilot":
        assert not findings_of_note(machine.doctor("--host", host))


@pytest.mark.parametrize("tool", ["agent", "Agent", "spawn_agent"])
def test_any_name_of_codexs_subagent_tool_covers_newer_models(machine, tool):
    install_declared(machine, {**GUARD, "tools": [tool]})
    assert {"spawn_agent", "collaborationspawn_agent"} <= set(groups(machine, CODEX_FILE)[0]["matcher"].split("|"))
