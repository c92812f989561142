"""Changes people's files: plans first, as old and new bytes, which are then shown as a diff or applied."""
