"""The party's own screen: its seats and choices. The window shows the same data as the page."""

from collections.abc import Sequence
from typing import Literal

import msgspec

from turmbau.base.language import language, listing, marked, tr
from turmbau.host import messages
from turmbau.host.guest import Guest
from turmbau.host.party import Party, unsaved_line
from turmbau.host.screens.parts import outcome_sections
from turmbau.host.seating import Place
from turmbau.play.core import MOST_SEATS
from turmbau.play.dice import BYSTANDER
from turmbau.presentation.choices import GAMES
from turmbau.presentation.glows import seat_paint
from turmbau.presentation.parts import Field, Offer, SeatLine

Presence = Literal["here", "away", "free", "bot"]
Mark = Literal["host", "leads", "bot", "window", "away", "free", "blind", "sits_out"]
_MARKS: dict[Mark, str] = {
    "host": marked("host"),
    "leads": marked("leads"),
    "bot": marked("bot"),
    "window": marked("at the big screen"),
    "away": marked("away"),
    "free": marked("free"),
    "blind": marked("blind"),
    "sits_out": marked("sits this game out"),
}
_EMPTY, _AWAY = marked("Nobody is in {name}’s seat."), marked("The table is waiting for {name}, who is away.")


class LobbySeat(SeatLine, frozen=True):
    presence: Presence
    marks: dict[Mark, str]
    """Each with its word."""
    own: bool
    may_take: bool
    offers: Sequence[Offer]


class Waiting(msgspec.Struct, frozen=True):
    """For someone who is absent, with the ways to go on without them."""

    seat: int
    line: str
    offers: Sequence[Offer]


class Lobby(msgspec.Struct, frozen=True):
    game: str
    title: str
    about: str
    playing: bool
    games_begun: int
    seats: Sequence[LobbySeat]
    may_sit: bool
    """At a new seat."""
    fields: Sequence[Field]
    leads: bool
    is_host: bool
    offers: Sequence[Offer]
    advice: str
    watching: str
    news: Sequence[str]
    warning: str
    """It stays in sight for as long as it holds."""
    waiting: Waiting | None
    loss: str
    """How this guest lost their seat."""
    last_outcome: object
    missed_outcome: bool


def lobby_for(party: Party, guest: Guest) -> Lobby:
    choices, seating, leads = party.choices, party.seating, party.attendance.leads(guest)
    seats = [_seat(party, guest, seat, place) for seat, place in seating.all_places.items()]
    may_sit = _has_room(party) and not any(seat.own for seat in seats)
    loss, outcome = seating.loss(guest.key), party.last_outcome.get(language())
    return Lobby(
        game=choices.game,
        title=tr(GAMES[choices.game]),
        about=choices.about,
        playing=party.game is not None,
        games_begun=party.games_begun,
        seats=seats,
        may_sit=may_sit,
        fields=() if party.game else choices.fields,
        leads=leads,
        is_host=guest.is_host,
        offers=_offers(party, guest),
        advice=_advice(party, guest, seats, may_sit),
        watching=tr("Watching: {count}", count=len(party.watchers)) if party.watchers else "",
        news=[news.line() for news in party.news],
        warning=unsaved_line() if party.unsaved else "",
        waiting=_waiting(party, guest),
        loss=loss.line() if loss else "",
        last_outcome=outcome and outcome_sections(outcome)["outcome"],
        missed_outcome=guest.key in party.missed_outcome,
    )


def _has_room(party: Party) -> bool:
    places = party.seating.places
    if party.game:
        return party.may_be_joined and len(places) < MOST_SEATS
    return len(places) < MOST_SEATS or party.seating.spare_bot is not None


def _seat(party: Party, guest: Guest, seat: int, place: Place) -> LobbySeat:
    own = guest in party.attendance.screens_at(place)
    presence = _presence(party, place)
    marks = {mark: tr(_MARKS[mark]) for mark in _marks(party, seat, place)}
    notes = (tr("you") * (own and "window" not in marks), *marks.values())
    may_take = place.free and not own and not party.seating.why_not_take(seat, guest.key)
    offers = [*(_own_offers(party, seat, place) if own else ()), *_unseating(party, guest, seat, place)]
    note = " · ".join(filter(None, notes))
    return LobbySeat(seat, place.name, seat_paint(seat), note, presence, marks, own, may_take, offers)


def _presence(party: Party, place: Place) -> Presence:
    if place.bot:
        return "bot"
    if place.key and not party.attendance.is_away(place):
        return "here"
    return "free" if place.free else "away"


def _marks(party: Party, seat: int, place: Place) -> list[Mark]:
    attendance, challenge = party.attendance, party.choices.chosen_challenge
    at_window = place.key in party.seating.window_keys and party.has_window
    holds: dict[Mark, bool] = {
        "host": not at_window and any(guest.is_host for guest in attendance.screens_at(place)),
        "leads": place == attendance.leader,
        "bot": place.bot,
        "window": at_window,
        "away": not place.free and attendance.is_away(place),
        "free": place.free and not at_window,
        "blind": bool(challenge and challenge.limits.blind_seat) and seat == len(party.seating.places) - 1,
        "sits_out": place.bot and not party.choices.has_bots,
    }
    return [mark for mark, held in holds.items() if held]


def _own_offers(party: Party, seat: int, place: Place) -> list[Offer]:
    offers = [Offer(tr("Take my seat back"), messages.TakeBack(seat), usual=True)] if place.bot else []
    if place.key in party.seating.window_keys:
        return offers
    if not party.game and party.seating.places[1:]:
        offers.append(Offer(tr("Next seat"), messages.Shift()))
    question = tr("Leave your seat? Any watcher can then take it.") if party.game else None
    return [*offers, Offer(tr("Stand up"), messages.Stand(), question=question)]


def _unseating(party: Party, guest: Guest, seat: int, place: Place) -> list[Offer]:
    attendance, offers = party.attendance, []
    whom = (seat, place.holder, attendance.is_absent(place))
    takes_a_bot = party.unfinished and party.choices.has_bots and not place.bot and seat != BYSTANDER
    if takes_a_bot and attendance.may_unseat(guest, place):
        offers.append(Offer(tr("Hand to a bot"), messages.HandToBot(*whom)))
    if (place.key and place.key == guest.key) or not party.may_free(guest, place):
        return offers
    if not party.game:
        offers.append(Offer(tr("Remove"), messages.Free(*whom)))
    elif not place.free:
        question = tr("Free {name}’s seat? Any watcher can then take it.", name=place.name)
        offers.append(Offer(tr("Free the seat"), messages.Free(*whom), question=question))
    return offers


def _waiting(party: Party, guest: Guest) -> Waiting | None:
    """One seat at a time."""
    if (seat := next((each for each in party.missed if each != BYSTANDER), None)) is None:
        return None
    place = party.seating.places[seat]
    if guest in party.attendance.screens_at(place):
        return None
    line = tr(_EMPTY if place.free else _AWAY, name=place.name)
    offers = _unseating(party, guest, seat, place)
    if not offers and party.attendance.has_host:
        line += " " + tr("The host can go on without them.")
    return Waiting(seat, line, [*offers, *_ending(party, guest)])


def _offers(party: Party, guest: Guest) -> list[Offer]:
    offers = []
    if not party.unfinished and party.attendance.leads(guest):
        offers += _starts(party, guest)
        if not party.game and party.choices.has_bots and len(party.seating.places) < MOST_SEATS:
            offers.append(Offer(tr("Add a bot"), messages.AddBot()))
    if party.may_stand_by(guest) and not guest.is_window:
        offers.append(Offer(tr("Be the bystander"), messages.StandBy()))
    return [*offers, *_ending(party, guest)]


def _starts(party: Party, guest: Guest) -> list[Offer]:
    text, away = tr("Rematch") if party.game else tr("Start the game"), party.away_at_start
    if not away:
        return [Offer(text, messages.Start(), usual=not party.game)]
    names = tuple(place.name for place in away)
    who = tr("Away: {names}", names=listing(names))
    how = tr("Start all the same? A bot plays until they take their seat back.")
    how = how if party.choices.has_bots else tr("Start all the same? They keep their seat.")
    offers = [Offer(text, messages.Start(names), usual=not party.game, question=f"{who}. {how}")]
    if all(party.attendance.may_unseat(guest, place) for place in away):
        question = f"{who}. " + tr("Start without them? They lose their seat.")
        offers.append(Offer(tr("Start without them"), messages.Start(names, without_them=True), question=question))
    return offers


def _ending(party: Party, guest: Guest) -> list[Offer]:
    if not (party.game and party.may_end(guest)):
        return []
    if party.game.over:
        return [Offer(tr("To the lobby"), messages.End())]
    if party.hosted and party.hosted.ENDLESS:
        question = tr("Go back to the lobby with everyone? The build is kept as a file on the host.")
        return [Offer(tr("To the lobby"), messages.End(midway=True), question=question)]
    question = tr("End this game for everyone, and go back to the lobby?")
    return [Offer(tr("End the game"), messages.End(midway=True), question=question)]


def _advice(party: Party, guest: Guest, seats: Sequence[LobbySeat], may_sit: bool) -> str:
    attendance, seated = party.attendance, any(seat.own for seat in seats)
    may_take = any(seat.may_take for seat in seats)
    if party.unfinished:
        if seated or guest.is_window:
            return ""
        if may_sit:
            return tr("Give your name and sit down, or just watch.")
        if may_take:
            return tr("The game has begun. Take a seat, or just watch.")
        return "" if guest.is_host else tr("The game has begun, so you are watching. The host can free a seat.")
    leads, leader = attendance.leads(guest), attendance.leader
    if not (party.game or seated or leads):
        if may_sit:
            return tr("Give your name and sit down, or just watch.")
        return tr("Take a seat, or just watch.") if may_take else tr("All the seats are taken, so you are watching.")
    if party.game:
        chooser = tr("{name} chooses what comes next.", name=leader.name) if leader else ""
        return "" if leads else tr("The host chooses what comes next.") if attendance.has_host else chooser
    if away := [place.name for place in party.away_at_start if leads]:
        return tr("Away: {names}", names=listing(away))
    if leads:
        return tr("Start once everyone has a seat.")
    return (
        tr("Waiting for {name} to start the game.", name=leader.name)
        if leader
        else tr("Waiting for the game to start.")
    )
