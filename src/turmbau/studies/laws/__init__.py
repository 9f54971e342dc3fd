"""The laws that the table must obey in motion. Each draws a random scene, and says how near it comes to its limit.

They know no engine: all that moves goes through a `Bench`.
"""

from turmbau.studies.laws import motion, rest, rolling, sameness

LAWS = {law.__name__.replace("_", "-"): law for part in (rest, motion, rolling, sameness) for law in part.LAWS}
