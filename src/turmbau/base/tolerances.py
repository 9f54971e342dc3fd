"""The tolerances that several parts share, each with its unit and its reason."""

# The rulings: what the words on the cards mean.
TOUCH_MM = 0.5  # about the gap that a player still takes for contact
GRAZE_DEG = 30.0  # two separating planes this far apart leave only an edge or a corner in common
LEVEL_DEG = 5.0  # a face this close to level looks level
TOPMOST_MM = 1.0  # tops this close are a tie
RESTS_DEG = 45.0  # a push this near to straight up carries
SYMMETRY_MM = 2.0  # what a careful hand achieves
ADJOINS_MM = 2.0  # a brick this near to a foundation is set against it, by eye
STANDS_MM = 3.0  # a piece may settle this far...
STANDS_DEG = 5.0  # ...and turn this much, and still have stood
FALLEN_SHARE = 0.25  # of its shortest side: a piece that ends this much lower has fallen...
FALLEN_MM = 3.0  # ...if that is also more than this
FOR_GOOD_SHARE = 0.9  # of its shortest side: no seesaw dips this far and comes back
LET_GO_MM = 0.1  # a careful hand lets go of a brick this high, and a solved tower must bear that

# Scenes.
OVERLAP_MM = 0.5  # deeper than any settled scene, so deeper overlaps are mistakes
ROUNDING_MM = 1e-6  # keeps a value typed exactly on a limit on the same side when the scene is turned
ROUNDING_DEG = 0.01  # the same for an angle, whose quaternion may be typed with four decimals

# Building.
SNAP_MM = 4.0  # a ghost this near to a neighbour's face, edge or middle jumps to it
NEIGHBOUR_MM = 60.0  # a piece this near to a ghost offers those for snapping
FINGERTIP_MM = 12.0  # the room that a finger needs beside a brick
SAME_POSE_DEG = 1.0  # a brick turned by less, and moved by less than TOUCH_MM, is already in place
CLEAR_GAP_MM = 2 * TOUCH_MM  # a solved tower's gaps are none or wider than this, so that a hand can rebuild it
LEAST_MARGIN_DEG = 1.0  # a solved tower bears this tilt...
LEAST_BUILDING_MARGIN_DEG = 0.3  # ...and each step towards it this, or it would not wait for the next brick

# Directions, as cosines and sines.
PARALLEL_COSINE = 0.999  # faces within 2.6° meet in a patch, not along an edge
FLAT_ON_COSINE = 0.99999  # a round piece within 0.25° of a flat of its own lies on that, and cannot roll
SQUARE_COSINE = 0.9999  # a neighbour within 0.8° of square offers its faces for snapping
LEVEL_JOINT_COSINE = 0.9998  # a joint within 1.1° of level is a seat, and one as near to upright a flank
SLANTED_COSINE = 0.99  # a contact more than 8° off level is a lean
SUPPORT_COSINE = 0.3  # a contact within 73° of level can bear part of a brick's weight
SIDE_COSINE = 0.5  # a face more than 60° off level is a side
FLANK_COSINE = 0.1  # a face within 6° of upright is a flank
CROSSED_SINE = 0.2  # edges less than 12° apart give no reliable separating plane
GLIDING_SINE = 1e-3  # a piece that moves this nearly along a face does not run into it

# Arithmetic: far below anything that can be seen, and far above the error of a double.
NEARLY_PARALLEL_SINE = 1e-6  # below it, a cross product is mostly rounding
CLIPPING_MM = 1e-7  # a point this far beyond a face's border is still on it
NEGLIGIBLE = 1e-9  # of a cosine, a slope, a second or a coefficient
TINY = 1e-12  # stands in for zero in a divisor or a least value

# Statics.
BEARING_GAP_MM = 0.02  # only a gap this small carries load; with TOUCH_MM, air would hold pieces up
TIE_MM = BEARING_GAP_MM / 4  # two planes that part a pair this equally well may each be the one that bears
STEEP_DEG = 45.0  # a joint steeper than this is not pressed shut by the weight on it
UNEVENNESS = 0.002  # a slope; the joints of a settled stack are not quite level
MARGIN_DEG = 0.08  # a tilt margin is known at least this well...
MARGIN_PRECISION = 0.002  # ...and to this share of itself, where a few programs can do that
SLOPE_ROUNDING = 1e-6  # a program's own tolerance, on the slope of gravity
MOST_SQUEEZE = 1e-4  # of what a joint bears: a pressure this small is rounding, whether weight produces it or not
SLOPED_SEAT = 0.01  # as friction: more than a seat can gain by not being quite level
KNIFE_EDGE_MM = 0.001  # any nearer to the edge, the programs' own rounding has a say
MOST_IMBALANCE = 1e-7  # of the weight that a piece bears: forces that miss it by more are no balance

# Rolling: a round surface resists as if it stood on a flat spot that reaches this share of its radius from the contact.
ROLLING_RESISTANCE = 0.002  # as for hard things on a hard table; a ball stays put on a slope of up to 0.11°

# Simulation, in either engine. Each has its own settings too.
REACH_MM = 0.5  # added to a tick's travel: a group wakes before anything can enter it
FAINTEST_DRAG = 1e-4  # of a piece's weight: a fainter breath does not wake it
STILL_MM = 0.02  # a piece whose corners stay this close to where they were is still...
STILL_SHARE = 2e-4  # ...give or take this share of its height, by which the iterative solver lets a tower sway...
STILL_MM_S = 0.2  # ...and this creep, which it leaves in a heap
STILL_RISE_MM = 0.015  # a piece that rises by more is still coming out of an overlap
MOST_PATIENCE = 10.0  # after some seconds of creeping, this many times as much counts as still
MOVING_MM_S = MOST_PATIENCE * STILL_MM_S  # a scene with a faster piece is in motion, and so does not stand
CALM_MM_S = 20.0  # a group with no piece faster is settling, not sliding or tumbling
IMPACT_MM_S = 100.0  # a drop of 0.5 mm; a trajectory lists no gentler meeting
BOUNCE_MM_S = 200.0  # a slower impact does not bounce, or pieces would chatter for ever
STILL_BEFORE_HOLD_S = 0.05  # statics is asked once a group has been still this long
STILL_ALONE_S = 0.5  # where statics cannot tell, this long without motion is rest
RESTLESS_S = 30.0  # a table still moving this long after the last action will never rest
