"""Works out what a hook's command would start, and what would stop it, without running any of it."""
