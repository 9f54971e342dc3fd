"""Every tolerance, with its unit and its reason."""

# The rulings: what the words on the cards mean.
TOUCH_MM = 0.5  # about the gap that a player still takes for contact
GRAZE_DEG = 30.0  # two separating planes this far apart leave only an edge or a corner in common
LEVEL_DEG = 5.0  # a face this close to level looks level
TOPMOST_MM = 1.0  # tops this close are a tie
SYMMETRY_MM = 2.0  # what a careful hand achieves
ADJOINS_MM = 2.0  # a brick this near to a foundation is set against it, by eye
STANDS_MM = 3.0  # a piece may settle this far...
STANDS_DEG = 5.0  # ...and turn this much, and still have stood
FALLEN_SHARE = 0.25  # of its shortest side: a piece that ends this much lower has fallen...
FALLEN_MM = 3.0  # ...if that is also more than this
LET_GO_MM = 0.1  # a careful hand lets go of a brick this high, and a solved tower must bear that

# Scenes.
OVERLAP_MM = 0.5  # deeper than any settled scene, so deeper overlaps are mistakes
ROUNDING_MM = 1e-6  # keeps a value typed exactly on a limit on the same side when the scene is turned

# Statics.
BEARING_GAP_MM = 0.02  # only a gap this small carries load; with TOUCH_MM, air would hold pieces up
STEEP_DEG = 45.0  # a joint steeper than this is not pressed shut by the weight on it
UNEVENNESS = 0.002  # a slope; the joints of a settled stack are not quite level, and need this much friction
MARGIN_PRECISION = 0.002  # relative; far finer than the friction pyramid's own 2% error

# Simulation, in either engine. Each has its own settings too.
REACH_MM = 0.5  # added to a tick's travel: a group wakes before anything can enter it
STILL_MM = 0.02  # a piece whose corners stay this close to where they were is still...
STILL_SHARE = 2e-4  # ...give or take this share of its height, by which the iterative solver lets a tower sway...
STILL_MM_S = 0.2  # ...and this creep, which it leaves in a heap
STILL_RISE_MM = 0.015  # a piece that rises by more is still coming out of an overlap
MOST_PATIENCE = 10.0  # after some seconds of creeping, this many times as much counts as still
CALM_MM_S = 20.0  # a group with no piece faster is settling, not sliding or tumbling
BOUNCE_MM_S = 200.0  # a slower impact does not bounce, or pieces would chatter for ever
STILL_BEFORE_HOLD_S = 0.05  # statics is asked once a group has been still this long
STILL_ALONE_S = 0.5  # where statics cannot tell, this long without motion is rest
RESTLESS_S = 30.0  # a table still moving this long after the last action will never rest
