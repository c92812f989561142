"""`tt doctor --run` and `tt test`: start other people's hooks on made-up events, and judge them as their host would."""
