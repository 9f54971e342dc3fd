"""Whether pieces can stand as they are, by what margin, and where they would give way."""

from turmbau.physics.statics.equilibrium import MOST_WITH_FRICTION
from turmbau.physics.statics.structure import Joint, Structure, structures
from turmbau.physics.statics.verdicts import Stability, stability, static_verdict

__all__ = [
    "MOST_WITH_FRICTION",
    "Joint",
    "Stability",
    "Structure",
    "stability",
    "static_verdict",
    "structures",
]
