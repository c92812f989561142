"""The JSON documents that tt writes whole."""

import json
from typing import Any


def plugin_manifest(name: str, version: str, description: str, author: str) -> dict[str, Any]:
    return {"name": name, "version": version, "description": description, "author": {"name": author}}


def json_bytes(document: Any) -> bytes:
    return (json.dumps(document, indent=2, ensure_ascii=False) + "\n").encode()
