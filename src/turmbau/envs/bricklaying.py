"""What the two TowerBrix environments share: a move in three steps, a seat's view as numbers, and the camera."""

from dataclasses import replace
from typing import Any

import numpy as np

from turmbau.base.processes import AtOnce
from turmbau.base.tolerances import TOUCH_MM
from turmbau.envs.common import Environment, Mask, Observation
from turmbau.games.starting import start_game
from turmbau.geometry.picking import Hit
from turmbau.geometry.placing import is_clear, leaning_poses, let_down
from turmbau.geometry.solids import axes_of
from turmbau.play import building
from turmbau.play.bricks import BrickSetup, BrickView, Stage, commands
from turmbau.play.messages import Command
from turmbau.render.orbit import Orbit
from turmbau.scene.model import Scene
from turmbau.scene.pieces import Piece
from turmbau.scene.rotations import LYING, LYING_ACROSS, UPRIGHT, heading, vector

BRICKS = (*(f"{color}-{number}" for color in ("yellow", "purple", "red", "blue") for number in (1, 2)), "grey-1")
_PLACE_OF = {id: place for place, id in enumerate(BRICKS)}
_POSES, _LEANS_DEG = (UPRIGHT, LYING, LYING_ACROSS), (40, 46, 52)
_STEPS_ASIDE = 5
_ACROSS = 2 * _STEPS_ASIDE + 1
_SIDES = 4

# The first action of each kind. The bricks come first.
_CELL = len(BRICKS)
_WALL = _CELL + _ACROSS**2
_STOW = _WALL + len(BRICKS)
_POSE = _STOW + 1
_LEAN = _POSE + len(_POSES)
FINISH = _LEAN + _SIDES * len(_LEANS_DEG)
ACTIONS = FINISH + 1

_NUMBERS_A_BRICK = 9 + len(BRICKS)
_REACH_LENGTHS = 10  # the tallest tower is nine bricks high


class Bricklaying(Environment):
    """A game that is played by numbers. It collects a brick, a place and a pose, and then makes that move."""

    def __init__(self, setup: BrickSetup, **options: Any) -> None:
        super().__init__(**options)
        self._setup = replace(setup, filtered=False, engine=self._engine, quick=self._quick, sizes=self._sizes)
        self._card_places = {card.id: place for place, card in enumerate(setup.deck.cards)}
        self._observed = len(BRICKS) * _NUMBERS_A_BRICK + 2 * len(self._card_places) + 3 + _STOW
        self._last_seen: tuple[BrickView, Observation] | None = None

    def _start_game(self, seed: int) -> None:
        self._game = start_game(replace(self._setup, seed=seed), AtOnce())
        self._chosen: list[int] = []
        self._views: dict[int, BrickView] = {}

    @property
    def _turn(self) -> int:
        return 0

    def _view(self, seat: int | None = None) -> BrickView:
        """With no seat, any that is at hand, for what every seat knows."""
        seat = next(iter(self._views), 0) if seat is None else seat
        if seat not in self._views:
            self._views[seat] = self._game.view(seat)
        return self._views[seat]

    def _submit(self, seat: int, command: Command) -> None:
        self._game.submit(seat, command)
        self._views = {}

    def _settle(self, seat: int) -> BrickView:
        """Once the last command has taken effect, and a finished tower has been judged."""
        self._game.advance()
        self._views = {}
        while self._game.stage is Stage.JUDGE:
            self._submit(seat, commands.JudgeNext())
        return self._view(seat)

    def _mask(self, seat: int) -> Mask:
        view, chosen, mask = self._view(seat), self._chosen, np.zeros(self._actions, np.int8)
        if view.stage is not Stage.BUILD:
            return mask
        if not chosen:
            mask[[_PLACE_OF[piece.id] for piece in (*view.supply, *_uncovered(view))]] = 1
            mask[FINISH] = view.unfinished is None
        elif len(chosen) == 1:
            mask[_CELL:_WALL] = 1
            placed = {_PLACE_OF[piece.id] for piece in _tower_in(view).pieces}
            mask[[_WALL + place for place in placed - {chosen[0]}]] = 1
            mask[_STOW] = chosen[0] in placed
        else:
            mask[slice(_POSE, _LEAN) if chosen[1] < _WALL else slice(_LEAN, FINISH)] = 1
        return mask

    def _observe(self, seat: int) -> Observation:
        """Only of what its view holds; and of the move so far, if it is its turn."""
        view = self._view(seat)
        if not self._last_seen or self._last_seen[0] is not view:
            self._last_seen = (view, self._numbers_of(view))
        numbers = self._last_seen[1].copy()
        numbers[[action - _STOW for action in self._chosen if seat == self._turn]] = 1
        return numbers

    def _numbers_of(self, view: BrickView) -> Observation:
        rows, pieces = np.zeros((len(BRICKS), _NUMBERS_A_BRICK), np.float32), _tower_in(view).pieces
        reach_mm = _REACH_LENGTHS * view.sizes.brick_length_mm
        for piece, axes in zip(pieces, axes_of([piece.rotation for piece in pieces]).tolist(), strict=True):
            facts, row, (x, y, z) = view.facts.pieces[piece.id], rows[_PLACE_OF[piece.id]], piece.position_mm
            row[:9] = (1, x / reach_mm, y / reach_mm, z / reach_mm, *axes[2], facts.on_floor, facts.topmost)
            for id in facts.touches:
                row[9 + _PLACE_OF[id]] = 1
        cards = np.zeros((2, len(self._card_places)))
        for card in view.cards:
            cards[:, self._card_places[card.id]] = 1, bool(card.verdict and card.verdict.holds)
        whole = (view.facts.connected, view.facts.symmetric, view.unfinished in (None, "thumbs"))
        return np.concatenate([rows.clip(-1, 1).ravel(), cards.ravel(), whole, np.zeros(_STOW)], dtype=np.float32)

    def _choose(self, seat: int, action: int) -> bool:
        """For an action that the mask allows. It says whether that completed a move, which has yet to settle."""
        if action < _STOW:
            self._chosen.append(action)
            return False
        chosen, self._chosen = self._chosen, []
        if action == FINISH:
            self._submit(seat, commands.Finish())
            return True
        id, view = BRICKS[chosen[0]], self._view(seat)
        held = next(piece for piece in (*view.supply, *_tower_in(view).pieces) if piece.id == id)
        self._submit(seat, building.Take(id))
        if not self._quick:
            view = self._settle(seat)  # the tower may give way without the brick
        others = [piece for piece in _tower_in(view).pieces if piece.id != id]
        posed = None if action == _STOW else _posed(held, chosen[1], action, others)
        self._submit(seat, building.PlaceHeld(posed.position_mm, posed.rotation) if posed else building.Stow())
        return True

    def _sight(self) -> tuple[Scene, Orbit]:
        scene, length_mm = _tower_in(self._view()), self._sizes.brick_length_mm
        orbit = Orbit((0, -25, 1.2 * length_mm), 15 * length_mm, 100, 29)
        return scene.with_pieces((*scene.pieces, *self._view().supply)), orbit


def _tower_in(view: BrickView) -> Scene:
    assert view.table
    return view.table.resting


def _uncovered(view: BrickView) -> list[Piece]:
    """The bricks of the tower that nothing lies on."""
    pieces, facts = _tower_in(view).pieces, view.facts.pieces
    bottoms = {piece.id: 2 * piece.position_mm[2] - facts[piece.id].top_mm for piece in pieces}
    return [
        piece
        for piece in pieces
        if all(bottoms[other] < facts[piece.id].top_mm - TOUCH_MM for other in facts[piece.id].touches)
    ]


def _posed(held: Piece, place: int, pose: int, others: list[Piece]) -> Piece | None:
    """None where there is no room to lean."""
    if place < _WALL:
        x, y = ((steps - _STEPS_ASIDE) * held.solid.width_mm / 2 for steps in divmod(place - _CELL, _ACROSS))
        return let_down(held.moved((x, y, 0), _POSES[pose - _POSE]), others)
    side, angle = divmod(pose - _LEAN, len(_LEANS_DEG))
    wall, outwards = next(piece for piece in others if piece.id == BRICKS[place - _WALL]), heading(90 * side)
    pointed_at = Hit(piece=wall, point_mm=vector(np.add(wall.position_mm, outwards)), normal=outwards)
    leant = next(leaning_poses(held, pointed_at, others, [_LEANS_DEG[angle]]), None)
    return leant if leant and is_clear(leant, others) else None
