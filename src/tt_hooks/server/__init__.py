"""tt as an MCP server, for apps that have no hooks. Needs the `mcp` extra."""

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

from tt_hooks import __version__
from tt_hooks.environment import Environment
from tt_hooks.server.tools import Tools

_INSTRUCTIONS = (
    "This repository keeps learnings: short notes on what was hard to find out. Call `ask` before you dig into"
    " something, and `note` when you have learned something that a teammate would need."
)


def serve(environment: Environment, *, is_chosen: bool) -> None:
    """Returns when the client closes standard input. `is_chosen` says that the user named the folder."""
    tools = Tools(environment, is_chosen)
    server: MCPServer[None] = MCPServer("tt", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")
    for tool, reads_only in ((tools.ask, True), (tools.note, False), (tools.doctor, True)):
        hints = ToolAnnotations(read_only_hint=reads_only, destructive_hint=False, open_world_hint=False)
        server.add_tool(tool, annotations=hints, structured_output=False)
    server.run("stdio")
