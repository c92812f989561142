"""One module per language, each with a `lower` from text to the intermediate form."""
