"""The one path by which tt writes people's files: a plan of old and new bytes, and its transaction."""
