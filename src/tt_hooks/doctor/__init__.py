"""Tells the truth about every hook on the machine."""
