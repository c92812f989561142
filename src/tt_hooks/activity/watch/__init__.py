"""The live view of a project's activity."""
