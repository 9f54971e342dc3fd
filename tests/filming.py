"""Reads a film as its player does."""

import json
import re

import numpy as np


def film_in(file):
    return json.loads(re.search(r'<script id="film"[^>]*>(.*?)</script>', file.read_text("utf-8"))[1])


def keys_of(track, steps):
    """A tick, a position and a rotation in each row."""
    _, step_mm, rotation_step = steps
    return np.reshape(track, (-1, 8)).cumsum(axis=0) * [1, *[step_mm] * 3, *[rotation_step] * 4]


def places_at(film, tick):
    """Of the pieces that are on the table then."""
    every = (keys_of(track, film["steps"]) for _, track in film["pieces"])
    there = [keys for keys in every if keys[0, 0] <= tick <= keys[-1, 0]]
    return np.array([[np.interp(tick, keys[:, 0], keys[:, axis]) for axis in (1, 2, 3)] for keys in there])


def farthest_off_mm(places, pieces):
    """In whichever order they are."""
    assert len(places) == len(pieces)
    return max(np.linalg.norm(places - piece.position_mm, axis=1).min() for piece in pieces)


def verdict_of(film):
    return [mark["text"] for mark in film["marks"] if "felled" in mark]
