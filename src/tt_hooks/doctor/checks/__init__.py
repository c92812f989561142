"""One module per topic. Each has a `check` that yields findings and changes nothing."""
