"""The table's clock, and its gravity."""

TICK_HZ = 120
TICK_S = 1 / TICK_HZ
GRAVITY_MM_S2 = 9810.0


def tick_of(seconds: float) -> int:
    return round(seconds * TICK_HZ)
