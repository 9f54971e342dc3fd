"""Words that reach `tr` as values, so that Babel would not find them in the source."""

from turmbau.base.language import marked

COLORS = marked("yellow"), marked("purple"), marked("red"), marked("blue"), marked("grey")
PIECES = (
    marked("Yellow"),
    marked("Purple"),
    marked("Red"),
    marked("Blue"),
    marked("Grey"),
    marked("Die"),
    marked("Block"),
)
DECKS = marked("Green"), marked("Pink")
ORIENTATIONS = marked("vertical"), marked("horizontal"), marked("tilted")
AMOUNTS = marked("both"), marked("every")
DIFFICULTIES = marked("easy"), marked("medium"), marked("hard")
FAILURES = marked("tips"), marked("slides"), marked("rolls")
