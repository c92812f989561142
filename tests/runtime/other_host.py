"""The runtime module of a host that shares no event, field, tool or envelope with the real ones.

The tests copy it into a runtime's `hosts` package.
"""

from tt_runtime import hosts, jsontext, system
from tt_runtime.payload import path_events
from tt_runtime.project import full_path

ROLES = {"begin": hosts.SESSION_START, "asked": hosts.PROMPT, "used": hosts.AFTER_TOOL, "done": hosts.STOP}


class OtherAdapter(hosts.Adapter):
    LABELS = ("other",)

    def role(self):
        return ROLES.get(self.payload.text("on"))

    def session(self):
        return self.payload.text("chat")

    def folder(self):
        return full_path(self.payload.path("dir"))

    def activity(self):
        if self.role() == hosts.PROMPT:
            return [{"kind": "prompt"}]
        return path_events("read", [self.payload.text("viewed")], self.folder())

    def reply(self, context):
        return jsontext.encode({"tell": context})

    def prompt(self):
        return self.payload.text("text")

    def trusts(self, root, data):
        return system.is_file(f"{system.home()}/other-trusts")


ADAPTER = OtherAdapter
