"""`tt doctor --run`: starts other people's hooks on made-up events, and judges them by their host's rules."""
