"""What hooks did in real sessions, by the hosts' own records."""
