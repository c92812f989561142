"""Hooks for Codex and Claude Code. The command line is the only public interface."""

__version__ = "0.1.0"
