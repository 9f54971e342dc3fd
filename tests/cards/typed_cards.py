"""Cards as people type them, each with its meaning as a plain test of a tower.

They are model-written. A tower is a list of bricks with `color`, `lie`, `floor`, `top`, `mm`, `touches` and `on`.
"""

from itertools import combinations, permutations


def kind(*names):
    """The bricks of a tower that have one of these colours or orientations."""
    return lambda tower: [brick for brick in tower if brick.color in names or brick.lie in names]


YELLOW, PURPLE, RED, BLUE, GREY = map(kind, ("yellow", "purple", "red", "blue", "grey"))
UPRIGHT, FLAT, TILTED = map(kind, ("vertical", "horizontal", "tilted"))


def floor(tower):
    return [brick for brick in tower if brick.floor]


def top(tower):
    return [brick for brick in tower if brick.top]


def is_bridge(brick):
    return any(one not in other.touches for one, other in combinations(brick.on, 2))


def bridges(tower):
    return list(filter(is_bridge, tower))


def load(brick):
    return [other for other in brick.touches if brick in other.on]


def level(one, other):
    return abs(one.mm - other.mm) <= 1


def colors(bricks):
    return {brick.color for brick in bricks}


def both(bricks, test):
    return len(bricks) == 2 and all(map(test, bricks))


def one_and_other(bricks, first, second):
    return any(first(one) and second(other) for one, other in permutations(bricks, 2))


def upright(brick):
    return brick.lie == "vertical"


def flat(brick):
    return brick.lie == "horizontal"


def tilted(brick):
    return brick.lie == "tilted"


ENGLISH = {
    "A yellow brick rests on a purple brick.": lambda t: any(PURPLE(b.on) for b in YELLOW(t)),
    "No red brick may be placed on top of a blue one.": lambda t: not any(BLUE(b.on) for b in RED(t)),
    "Every purple brick stands on another brick.": lambda t: all(b.on for b in PURPLE(t)),
    "Nothing may be stacked on the yellow bricks.": lambda t: not any(load(b) for b in YELLOW(t)),
    "The grey brick supports at least two bricks.": lambda t: any(len(load(b)) >= 2 for b in GREY(t)),
    "There is a blue brick on top of the grey one.": lambda t: any(GREY(b.on) for b in BLUE(t)),
    "A red brick lies flat on a vertical brick.": lambda t: any(flat(b) and UPRIGHT(b.on) for b in RED(t)),
    "Each blue brick has another brick on top of it.": lambda t: all(load(b) for b in BLUE(t)),
    "There must be at least two bridges.": lambda t: len(bridges(t)) >= 2,
    "A yellow brick forms a bridge.": lambda t: bool(YELLOW(bridges(t))),
    "No bridges allowed.": lambda t: not bridges(t),
    "Every bridge is red or blue.": lambda t: colors(bridges(t)) <= {"red", "blue"},
    "The two red bricks are at the same height.": lambda t: len(RED(t)) == 2 and level(*RED(t)),
    "A blue brick is exactly as high as a yellow brick.": lambda t: any(
        level(a, b) for a in BLUE(t) for b in YELLOW(t)
    ),
    "The yellow bricks must not be equally high.": lambda t: not (len(YELLOW(t)) == 2 and level(*YELLOW(t))),
    "All vertical bricks are the same colour.": lambda t: len(colors(UPRIGHT(t))) <= 1,
    "The bricks on the floor all have different colors.": lambda t: len(colors(floor(t))) == len(floor(t)),
    "No brick rests on a brick of the same colour.": lambda t: not any(b.color in colors(b.on) for b in t),
    "Two bricks of the same colour touch each other.": lambda t: any(b.color in colors(b.touches) for b in t),
    "At least one brick of every colour stands upright.": lambda t: colors(UPRIGHT(t)) == colors(t),
    "At least three different colours touch the floor.": lambda t: len(colors(floor(t))) >= 3,
    "Neither yellow nor purple touches the ground.": lambda t: not colors(floor(t)) & {"yellow", "purple"},
    "The grey brick touches neither the floor nor a red brick.": lambda t: any(
        not b.floor and not RED(b.touches) for b in GREY(t)
    ),
    "Neither the grey brick nor a blue brick is on top.": lambda t: not colors(top(t)) & {"grey", "blue"},
    "A purple brick never touches a yellow brick.": lambda t: not any(YELLOW(b.touches) for b in PURPLE(t)),
    "Blue bricks are never tilted.": lambda t: not TILTED(BLUE(t)),
    "Red must never touch the table.": lambda t: not RED(floor(t)),
    "All bricks except the red ones are horizontal.": lambda t: all(flat(b) for b in t if b.color != "red"),
    "No brick is tilted, except the grey one.": lambda t: colors(TILTED(t)) <= {"grey"},
    "Apart from the blue bricks, no brick touches the floor.": lambda t: colors(floor(t)) <= {"blue"},
    "At most 2 bricks (other than yellow) are vertical.": lambda t: len(UPRIGHT(t)) - len(YELLOW(UPRIGHT(t))) <= 2,
    "If a brick is tilted, it must be yellow.": lambda t: colors(TILTED(t)) <= {"yellow"},
    "If the grey brick touches the floor, then a red brick is on top.": lambda t: (
        not GREY(floor(t)) or bool(RED(top(t)))
    ),
    "A blue brick must be vertical if it touches the floor.": lambda t: all(map(upright, BLUE(floor(t)))),
    "Every yellow brick touches the floor or a blue brick.": lambda t: all(
        b.floor or BLUE(b.touches) for b in YELLOW(t)
    ),
    "The grey brick is either tilted or on top.": lambda t: any(tilted(b) or b.top for b in GREY(t)),
    "A red or a purple brick is the highest.": lambda t: bool(colors(top(t)) & {"red", "purple"}),
    "One yellow brick stands, the other lies.": lambda t: one_and_other(YELLOW(t), upright, flat),
    "One purple brick touches a red brick and the other one touches a blue brick.": lambda t: one_and_other(
        PURPLE(t), lambda b: RED(b.touches), lambda b: BLUE(b.touches)
    ),
    "One of the red bricks is on the floor, the other is not.": lambda t: len(RED(t)) == 2 * len(RED(floor(t))) == 2,
    "A yellow and a purple brick touch each other.": lambda t: any(PURPLE(b.touches) for b in YELLOW(t)),
    "The two blue bricks must not touch one another.": lambda t: both(BLUE(t), lambda b: not BLUE(b.touches)),
    "The grey brick and both red bricks are horizontal.": lambda t: bool(FLAT(GREY(t))) and both(RED(t), flat),
    "A blue brick and a yellow brick touch the floor.": lambda t: colors(floor(t)) >= {"blue", "yellow"},
    "Every brick touching a red brick is horizontal.": lambda t: all(flat(b) for b in t if RED(b.touches)),
    "Both purple bricks must be placed vertically.": lambda t: both(PURPLE(t), upright),
    "Bricks resting on the grey brick have to be blue.": lambda t: all(b.color == "blue" for b in t if GREY(b.on)),
    "Both blue bricks rest on the same brick.": lambda t: any(len(BLUE(load(b))) == 2 for b in t),
    "A red brick touches both a yellow and a blue brick.": lambda t: any(
        colors(b.touches) >= {"yellow", "blue"} for b in RED(t)
    ),
    "At least half of the bricks stand upright.": lambda t: len(UPRIGHT(t)) >= len(t) / 2,
    "At most a third of the bricks touch the floor.": lambda t: 3 * len(floor(t)) <= len(t),
    "Twice as many bricks lie as stand.": lambda t: len(FLAT(t)) == 2 * len(UPRIGHT(t)),
    "An odd number of bricks touches the floor.": lambda t: len(floor(t)) % 2 == 1,
    "A red brick touches exactly two bricks, both of them blue.": lambda t: any(
        len(b.touches) == len(BLUE(b.touches)) == 2 for b in RED(t)
    ),
    "The two red bricks have different orientations.": lambda t: len({b.lie for b in RED(t)}) == 2,
    "At least four bricks are vertical (good luck!).": lambda t: len(UPRIGHT(t)) >= 4,
}

GERMAN = {
    "Ein gelber Stein steht auf einem blauen.": lambda t: any(BLUE(b.on) for b in YELLOW(t)),
    "Kein roter Stein darf auf einem lila Stein liegen.": lambda t: not any(PURPLE(b.on) for b in RED(t)),
    "Auf jedem gelben Stein liegt mindestens ein Stein.": lambda t: all(load(b) for b in YELLOW(t)),
    "Auf den blauen Steinen darf nichts liegen.": lambda t: not any(load(b) for b in BLUE(t)),
    "Der graue Stein trägt genau zwei Steine.": lambda t: any(len(load(b)) == 2 for b in GREY(t)),
    "Ein lila Stein liegt auf beiden roten Steinen.": lambda t: any(len(RED(b.on)) == 2 for b in PURPLE(t)),
    "Ein blauer Stein steht senkrecht auf dem grauen Stein.": lambda t: any(GREY(b.on) for b in UPRIGHT(BLUE(t))),
    "Der oberste Stein ruht auf einem gelben Stein.": lambda t: all(YELLOW(b.on) for b in top(t)),
    "Im Turm gibt es mindestens eine Brücke.": lambda t: bool(bridges(t)),
    "Der graue Stein muss eine Brücke bilden.": lambda t: bool(GREY(bridges(t))),
    "Der Turm darf keine Brücke enthalten.": lambda t: not bridges(t),
    "Kein roter Stein ist eine Brücke.": lambda t: not RED(bridges(t)),
    "Die beiden gelben Steine sind gleich hoch.": lambda t: len(YELLOW(t)) == 2 and level(*YELLOW(t)),
    "Ein roter und ein blauer Stein liegen auf derselben Höhe.": lambda t: any(
        level(a, b) for a in RED(t) for b in BLUE(t)
    ),
    "Der graue Stein ist genauso hoch wie ein lila Stein.": lambda t: any(
        level(a, b) for a in GREY(t) for b in PURPLE(t)
    ),
    "Alle schrägen Steine haben die gleiche Farbe.": lambda t: len(colors(TILTED(t))) <= 1,
    "Die Steine am Boden müssen verschiedene Farben haben.": lambda t: len(colors(floor(t))) == len(floor(t)),
    "Steine gleicher Farbe dürfen nicht aufeinander liegen.": lambda t: not any(b.color in colors(b.on) for b in t),
    "Der oberste Stein hat dieselbe Farbe wie ein Stein am Boden.": lambda t: all(
        any(other is not b and other.color == b.color for other in floor(t)) for b in top(t)
    ),
    "Von jeder Farbe liegt mindestens ein Stein waagerecht.": lambda t: colors(FLAT(t)) == colors(t),
    "Höchstens zwei Farben berühren den Boden.": lambda t: len(colors(floor(t))) <= 2,
    "Weder Rot noch Gelb ist ganz oben.": lambda t: not colors(top(t)) & {"red", "yellow"},
    "Der graue Stein berührt weder einen roten noch einen blauen Stein.": lambda t: any(
        not colors(b.touches) & {"red", "blue"} for b in GREY(t)
    ),
    "Die lila Steine stehen weder senkrecht noch berühren sie den Boden.": lambda t: (
        not any(upright(b) or b.floor for b in PURPLE(t))
    ),
    "Gelbe Steine berühren niemals den Boden.": lambda t: not YELLOW(floor(t)),
    "Rot und Lila dürfen sich nie berühren.": lambda t: not any(PURPLE(b.touches) for b in RED(t)),
    "Blau liegt nie auf Gelb.": lambda t: not any(YELLOW(b.on) for b in BLUE(t)),
    "Alle Steine außer den blauen liegen waagerecht.": lambda t: all(flat(b) for b in t if b.color != "blue"),
    "Außer dem grauen Stein steht kein Stein schräg.": lambda t: colors(TILTED(t)) <= {"grey"},
    "Bis auf einen stehen alle Steine senkrecht.": lambda t: len(t) - len(UPRIGHT(t)) == 1,
    "Mindestens zwei Steine (rot oder gelb) berühren den Boden.": lambda t: len(RED(floor(t)) + YELLOW(floor(t))) >= 2,
    "Wenn ein Stein den Boden berührt, muss er waagerecht liegen.": lambda t: all(map(flat, floor(t))),
    "Falls der graue Stein senkrecht steht, dann ist ein blauer Stein ganz oben.": lambda t: (
        not UPRIGHT(GREY(t)) or bool(BLUE(top(t)))
    ),
    "Steht ein gelber Stein schräg, berührt er einen roten Stein.": lambda t: all(
        RED(b.touches) for b in TILTED(YELLOW(t))
    ),
    "Jeder blaue Stein steht senkrecht oder berührt einen gelben Stein.": lambda t: all(
        upright(b) or YELLOW(b.touches) for b in BLUE(t)
    ),
    "Der graue Stein muss den Boden berühren oder ganz oben sein.": lambda t: any(b.floor or b.top for b in GREY(t)),
    "Ein roter oder ein gelber Stein steht schräg.": lambda t: bool(colors(TILTED(t)) & {"red", "yellow"}),
    "Ein blauer Stein steht, der andere liegt.": lambda t: one_and_other(BLUE(t), upright, flat),
    "Ein gelber Stein berührt den Boden, der andere nicht.": lambda t: len(YELLOW(t)) == 2 * len(YELLOW(floor(t))) == 2,
    "Einer der lila Steine ist ganz oben und der andere ganz unten.": lambda t: one_and_other(
        PURPLE(t), lambda b: b.top, lambda b: b.floor
    ),
    "Der graue und ein gelber Stein berühren einander.": lambda t: any(YELLOW(b.touches) for b in GREY(t)),
    "Zwei senkrechte Steine dürfen sich nicht berühren.": lambda t: not any(UPRIGHT(b.touches) for b in UPRIGHT(t)),
    "Sowohl ein roter als auch ein lila Stein berühren den Boden.": lambda t: colors(floor(t)) >= {"red", "purple"},
    "Alle blauen und alle lila Steine liegen flach.": lambda t: all(map(flat, BLUE(t) + PURPLE(t))),
    "Jeder Stein, der einen gelben Stein berührt, steht senkrecht.": lambda t: all(
        upright(b) for b in t if YELLOW(b.touches)
    ),
    "Beide roten Steine müssen waagerecht verbaut werden.": lambda t: both(RED(t), flat),
    "Alle den Boden berührenden Steine sind gelb oder blau.": lambda t: colors(floor(t)) <= {"yellow", "blue"},
    "Beide blauen Steine berühren denselben gelben Stein.": lambda t: any(len(BLUE(b.touches)) == 2 for b in YELLOW(t)),
    "Ein lila Stein berührt einen roten und einen gelben Stein.": lambda t: any(
        colors(b.touches) >= {"red", "yellow"} for b in PURPLE(t)
    ),
    "Mehr als zwei Drittel der Steine liegen.": lambda t: 3 * len(FLAT(t)) > 2 * len(t),
    "Es berühren mehr rote als blaue Steine den Boden.": lambda t: len(RED(floor(t))) > len(BLUE(floor(t))),
    "Nur ein Stein darf den Boden berühren, und der muss blau sein.": lambda t: (
        len(floor(t)) == len(BLUE(floor(t))) == 1
    ),
    "Kein Stein steht schräg (Hausregel von Oma).": lambda t: not TILTED(t),
}
