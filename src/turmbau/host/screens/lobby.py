"""The party's own screen: its seats and choices. The window shows the same data as the page."""

from collections.abc import Sequence
from typing import Literal

import msgspec

from turmbau.base.language import marked, tr
from turmbau.host import messages
from turmbau.host.guest import Guest
from turmbau.host.party import Party, unsaved_line
from turmbau.host.seating import Place
from turmbau.play.core import MOST_SEATS
from turmbau.play.dice import BYSTANDER, seat_name
from turmbau.presentation.choices import GAMES
from turmbau.presentation.glows import seat_paint
from turmbau.presentation.parts import Field, Offer, SeatLine

Presence = Literal["here", "away", "free", "bot"]
_NOTES = {"here": "", "away": marked("away"), "free": marked("free"), "bot": marked("bot")}


class LobbySeat(SeatLine, frozen=True):
    presence: Presence
    own: bool
    may_take: bool
    offers: Sequence[Offer]


class Lobby(msgspec.Struct, frozen=True):
    game: str
    title: str
    about: str
    playing: bool
    games_begun: int
    seats: Sequence[LobbySeat]
    may_sit: bool
    """Or change one's name."""
    fields: Sequence[Field]
    leads: bool
    is_host: bool
    offers: Sequence[Offer]
    advice: str
    watching: str
    news: Sequence[str]
    warning: str
    """It stays in sight for as long as it holds."""


def lobby_for(party: Party, guest: Guest) -> Lobby:
    choices, seating, leads = party.choices, party.seating, party.leads(guest)
    has_room = len(seating.places) < MOST_SEATS or seating.spare_bot is not None
    places = list(enumerate(seating.places))
    if seating.bystander_key:
        places.append((BYSTANDER, Place(seat_name(BYSTANDER, ()), key=seating.bystander_key)))
    return Lobby(
        game=choices.game,
        title=GAMES[choices.game],
        about=choices.about,
        playing=party.game is not None,
        games_begun=party.games_begun,
        seats=[_seat(party, guest, seat, place, leads) for seat, place in places],
        may_sit=not party.game and (has_room or seating.knows(guest.key)),
        fields=() if party.game else choices.fields,
        leads=leads,
        is_host=guest.is_host,
        offers=_offers(party, guest, leads),
        advice=_advice(party, guest, leads),
        watching=tr("Watching: {count}", count=len(party.watchers)) if party.watchers else "",
        news=[news.line() for news in party.news],
        warning=unsaved_line() if party.unsaved else "",
    )


def _seat(party: Party, guest: Guest, seat: int, place: Place, leads: bool) -> LobbySeat:
    own = place.key is not None and place.key == guest.key
    presence: Presence = (
        "bot" if place.bot else "free" if place.free else "here" if party.is_here(place.key) else "away"
    )
    challenge = party.choices.chosen_challenge
    blind = challenge is not None and challenge.limits.blind_seat and seat == len(party.seating.places) - 1
    notes = (tr("you") * own, tr(_NOTES[presence]), tr("free") * (place.bot and place.free), tr("blind") * blind)
    may_take = place.free and not party.seating.why_not_take(seat, guest.key)
    offers = _own_offers(party, place) if own else []
    if party.game and guest.is_host and not place.bot and seat != BYSTANDER:
        offers.append(Offer(tr("Hand to a bot"), messages.HandToBot(seat)))
    if not own and not place.free and (guest.is_host or (leads and not party.game and not place.key)):
        asked = tr("Free {name}’s seat? Any watcher can then take it.", name=place.name)
        text, question = (tr("Free the seat"), asked) if party.game else (tr("Remove"), None)
        offers.append(Offer(text, messages.Free(seat), question=question))
    note = " · ".join(filter(None, notes))
    return LobbySeat(seat, place.name, seat_paint(seat), note, presence, own, may_take, offers)


def _own_offers(party: Party, place: Place) -> list[Offer]:
    offers = [Offer(tr("Take my seat back"), messages.TakeBack(), usual=True)] if place.bot else []
    if not party.game and party.seating.places[1:]:
        offers.append(Offer(tr("Next seat"), messages.Shift()))
    question = tr("Leave your seat? Any watcher can then take it.") if party.game else None
    return [*offers, Offer(tr("Stand up"), messages.Stand(), question=question)]


def _offers(party: Party, guest: Guest, leads: bool) -> list[Offer]:
    game, offers = party.game, []
    if not game and leads:
        offers.append(Offer(tr("Start the game"), messages.Start(), usual=True))
        offers += [Offer(tr("Add a bot"), messages.AddBot())] * (len(party.seating.places) < MOST_SEATS)
    elif game and game.over and leads:
        offers += [Offer(tr("Rematch"), messages.Start()), Offer(tr("To the lobby"), messages.End())]
    elif game and guest.is_host:
        question = tr("End this game for everyone, and go back to the lobby?")
        offers.append(Offer(tr("End the game"), messages.End(), question=question))
    if party.may_stand_by(guest) and not guest.is_window:
        offers.append(Offer(tr("Be the bystander"), messages.StandBy()))
    return offers


def _advice(party: Party, guest: Guest, leads: bool) -> str:
    seated = party.seating.knows(guest.key)
    if party.game and party.game.over:
        return "" if leads else tr("The host chooses what comes next.")
    if party.game:
        return (
            "" if seated or guest.is_host else tr("The game has begun, so you are watching. The host can free a seat.")
        )
    if leads:
        return tr("Start once everyone has a seat.")
    return tr("Waiting for the game to start.") if seated else tr("Give your name and sit down, or just watch.")
