"""The laws that the table must obey in motion. Each draws a random scene, and says how near it comes to its limit.

They know no engine: all that moves goes through a `Bench`.
"""

from turmbau.studies.laws import energy, friction, hits, impacts, rest, resuming, verdicts
from turmbau.studies.laws.bench import Law

LAWS: dict[str, Law] = {
    law.__name__.replace("_", "-"): law
    for law in (
        energy.energy,
        energy.jolt,
        energy.settling,
        rest.rest,
        rest.heavy_on_light,
        rest.heap,
        rest.brink,
        impacts.bounce,
        impacts.tumble,
        impacts.seams,
        impacts.grip,
        impacts.glide,
        friction.flick,
        friction.swerve,
        friction.convoy,
        friction.skid,
        hits.square_hit,
        hits.level_drop,
        hits.solid,
        resuming.resume,
        verdicts.one_verdict,
    )
}
