"""The toy hosts' payloads. The tests copy this to runtime/hosts/, where the relative imports hold."""

from .. import hosts
from ..payload import path_events
from ..project import full_path

_ROLES = {"Begin": hosts.SESSION_START, "AfterTool": hosts.AFTER_TOOL}


class ToyAdapter(hosts.Adapter):
    LABELS = (__name__.rpartition(".")[2],)

    def role(self):
        return _ROLES.get(self.payload.text("on"))

    def session(self):
        return self.payload.text("chat")

    def folder(self):
        return full_path(self.payload.path("where"))

    def activity(self):
        return path_events("read", [self.payload.text("opened")], self.folder())

    def reply(self, context):
        return context


ADAPTER = ToyAdapter
