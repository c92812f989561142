from tt_hooks.spelling import intended_name

__all__ = ["intended_name"]
