"""What a shared table says: whose turn it is, what has happened and by whom, and the buttons."""

from turmbau.base.language import marked, tr
from turmbau.play.building import Clear, Redo, Undo
from turmbau.play.messages import Event, name_of
from turmbau.play.narration import plain_blame
from turmbau.play.sandbox import by_name
from turmbau.play.together import Did, Fell, Loss, SharedView, Stage, TakeOut, Undid, commands
from turmbau.presentation.glows import seat_paint
from turmbau.presentation.outcome import Outcome
from turmbau.presentation.parts import Allows, Offer, SeatLine, Status
from turmbau.presentation.rewinding import question_before, rewound_line

TAKE_OUT = marked("Take-out game")
TAKE_OUT_RULES = marked(
    "In turns, draw a block from below the top complete layer, and lay it on top. Whoever makes the tower fall loses."
)
_MOST_BLAME_LINES = 3
_DEEDS = {
    "set_up": marked("{name} has set up a building."),
    "began": marked("{name} has begun the take-out game. The build waits."),
    "went_back": marked("{name} has brought the build back."),
    "dropped": marked("{name} dropped the block and has picked it up. The tower stands."),
    "was_away": marked("{name} is away, so the next player goes on."),
    "was_skipped": marked("{name}’s turn was skipped."),
}
_LOSSES = {
    "drew": marked("{name} drew at a block of layer {layer}, and the tower fell."),
    "tapped": marked("{name} tapped a block of layer {layer}, and the tower fell."),
    "laid": marked("{name} laid a block on top, and the tower fell."),
    "left": marked("The tower fell as {name} had left it."),
}


class BuilderLine(SeatLine, frozen=True):
    turn: bool


def seat_lines(view: SharedView) -> list[BuilderLine]:
    def note(seat: int) -> str:
        return tr("{count} laid", count=view.take_out.scores[seat].laid) if view.take_out else ""

    return [BuilderLine(at, seat.name, seat_paint(at), note(at), at == view.turn) for at, seat in enumerate(view.seats)]


def standing_line(view: SharedView) -> str:
    if view.take_out:
        return tr(TAKE_OUT)
    count = len(view.table.scene.pieces) + sum(bool(hand.held) + bool(hand.steadied) for hand in view.hands)
    return tr("Pieces: {count} of {most}", count=count, most=view.most_pieces)


def event_line(event: Event, view: SharedView) -> str:
    match event:
        case Fell():
            worst_first = sorted(plain_blame(event.collapse), key=lambda told: -len(told[1]))
            return "\n".join(f"{by_name(line)}." for line, _ in worst_first[:_MOST_BLAME_LINES])
        case Undid():
            return rewound_line(event.rewound, lambda seat: view.seats[seat].name)
    assert isinstance(event, Did)
    return tr(_DEEDS[event.what], name=view.seats[event.seat].name)


def loss_line(loss: Loss, view: SharedView) -> str:
    return tr(_LOSSES[loss.how], name=view.seats[loss.seat].name, layer=loss.layer)


def status(view: SharedView, allows: Allows) -> Status:
    banner = "\n".join(event_line(event, view) for event in view.events)
    if not (game := view.take_out):
        advice = tr("Choose a new piece, or drag one that is on the table.") if view.seat is not None else ""
        return Status(tr("Build together"), advice, _rewinds(view), banner)
    offers = [offer for offer in _game_offers(view, game) if allows(offer.send)]
    return Status(*_game_words(view, game), offers, banner)


def _rewinds(view: SharedView) -> list[Offer]:
    offers = []
    for text, kind in ((tr("Undo"), Undo), (tr("Redo"), Redo), (tr("Clear"), Clear)):
        if (partners := view.partners.get(name_of(kind))) is not None:
            command = kind(seen=view.changes)
            question = question_before(command, [view.seats[seat].name for seat in partners])
            offers.append(Offer(text, command, question=question, rare=kind is not Undo))
    return offers


def _game_words(view: SharedView, game: TakeOut) -> tuple[str, str]:
    name, is_own = view.seats[game.turn].name, view.seat == game.turn
    if game.loss:
        return tr("{name} loses", name=view.seats[game.loss.seat].name), loss_line(game.loss, view)
    if view.stage is Stage.SETTLE or (view.stage is Stage.LAY and view.table.moving):
        return tr("Will it stand?"), ""
    if view.stage is Stage.LAY:
        own = tr("Your turn: lay it on top"), tr("Choose one of the free places, and lay the block there.")
        return own if is_own else (tr("{name} is laying the block on top", name=name), "")
    if not is_own:
        return tr("{name} is drawing a block", name=name), tr(TAKE_OUT_RULES)
    if not game.loose:
        return tr("Your turn: draw a block"), tr("Tap blocks to feel which are loose. Then drag one out, slowly.")
    if [*game.loose.values()][-1]:
        return tr("Your turn: draw a block"), tr("That one is loose. Drag it out along its length.")
    return tr("Your turn: draw a block"), tr("That one is tight: it bears weight, and may take the tower along.")


def _game_offers(view: SharedView, game: TakeOut) -> list[Offer]:
    if game.loss:
        return [Offer(tr("Rematch"), commands.Play(game.layers)), Offer(tr("Back to building"), commands.BuildOn())]
    name = view.seats[game.turn].name
    skip = tr("Skip {name}’s turn? The next player goes on with the tower as it is.", name=name)
    end = tr("End the take-out game for everyone, and go back to the build?")
    return [
        Offer(tr("Lay it there"), commands.Lay(min(game.place, len(view.places) - 1)), usual=True),
        Offer(tr("Skip {name}’s turn", name=name), commands.Skip(), question=skip, rare=True),
        Offer(tr("Back to building"), commands.BuildOn(), question=end, rare=True),
    ]


def result_of(view: SharedView) -> Outcome | None:
    if not (view.take_out and (loss := view.take_out.loss)):
        return None
    scores = zip(view.seats, view.take_out.scores, strict=True)
    return Outcome(
        tr(TAKE_OUT),
        tr("{name} loses", name=view.seats[loss.seat].name),
        loss_line(loss, view),
        view.table.resting,
        [
            (tr("Player"), tr("Blocks laid"), tr("Games lost")),
            *((seat.name, str(score.laid), str(score.lost)) for seat, score in scores),
        ],
        bold_row=loss.seat + 1,
        note=tr("Blocks that fell: {count}", count=loss.fallen),
    )
