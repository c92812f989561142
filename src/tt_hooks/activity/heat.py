"""Heat: each read adds one, which halves every 30 days.

A read is stored as its weight, which is the heat that it would have had at a fixed moment. Weights add up, and never
need to be aged.
"""

import math

from tt_hooks.wording import DAY

HALF_LIFE_DAYS = 30

_FIXED_MOMENT = 1_767_225_600  # 2026-01-01. A float holds weights for 80 years on either side.
_DECAY = math.log(2) / (HALF_LIFE_DAYS * DAY)


def weight_of(time: float) -> float:
    return math.exp((time - _FIXED_MOMENT) * _DECAY)


def heat_of(weight: float, now: float) -> float:
    return weight / weight_of(now)


def share(heat: float, hottest: float) -> float:
    """How much of a bar to fill. The scale is a square root, so that one very hot file does not flatten the rest."""
    return math.sqrt(heat / hottest) if hottest else 0.0
