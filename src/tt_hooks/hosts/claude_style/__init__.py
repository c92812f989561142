"""The hook files and hook output that Claude Code defined and other hosts follow. Only a host's folder imports it."""
