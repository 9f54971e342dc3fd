"""The words for what can be chosen before a game."""

from collections.abc import Mapping

from turmbau.base.language import marked, tr

BRICK_RULES = marked(
    "Together, build one tower that meets everyone's secret cards. Anyone may move any brick. "
    "You may not tell your cards; you show a thumb while they all hold."
)
DICE_RULES = marked(
    "Throw up to six dice, and stack those that continue the count: 1 to 6, then 1 again. "
    "Whoever makes dice fall takes them. The first with none left wins."
)
CREDIT = marked(
    "turmbau is unofficial. Würfelturm was invented by Georg Rönnau. "
    "TowerBrix was invented by Simon Thomas and is published by Kosmos."
)
MODES = {
    "intro": marked("Intro: three easy rounds, each with one more card"),
    "base": marked("Base game: three rounds for points"),
    "solo": marked("Solo: the base game alone, with open cards and hints"),
    "challenge": marked("A challenge: one round with a twist"),
}
DECKS = {"green": marked("Green: all eight bricks"), "pink": marked("Pink, harder: each of the five colours")}
BOT_LEVELS = {
    "partner": marked("Partners: one change at a time, for their own cards"),
    "expert": marked("Experts: they build whole towers for everyone"),
}
EDITIONS = {
    "de": marked("German: one throw a turn; the culprit takes what fell"),
    "en": marked("English: throw until nothing fits; the culprit takes the whole tower"),
    "fr": marked("French: as the German, but a bystander may join in"),
}
OWN_FIGURES = "own"
HANDS = {
    "steady": marked("steady hand"),
    "normal": marked("normal hand"),
    "shaky": marked("shaky hand"),
    "no-sway": marked("no sway"),
    OWN_FIGURES: marked("own figures"),
}


def translated(options: Mapping[str, str]) -> dict[str, str]:
    return {value: tr(text) for value, text in options.items()}
