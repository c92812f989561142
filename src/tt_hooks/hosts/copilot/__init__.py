"""Copilot CLI. tt writes no file for it, but it loads those of Claude Code's projects and plugins."""
