"""Random conditions with relative clauses, lists of traits and counts of colours, as deep as a sentence can say."""

from typing import get_args

from hypothesis import strategies as st
from msgspec.structs import replace

from turmbau.cards import conditions as c
from turmbau.geometry.orientation import ORIENTATIONS
from turmbau.scene.colors import COLORS

CONTACTS = ("touches", "rests_on", "carries")
RELATIONS = (*CONTACTS, "higher", "lower", "level", "same_color")

_colors = st.lists(st.sampled_from(COLORS), max_size=2, unique=True).map(tuple)
_plain = st.builds(
    c.Bricks,
    _colors,
    st.lists(st.sampled_from(ORIENTATIONS), max_size=1).map(tuple),
    st.sampled_from([None, None, None, "bottom", "topmost"]),
) | st.just(c.Bricks())
_numbers = st.sampled_from([c.SOME, c.NO]) | st.builds(
    c.Amount, st.sampled_from(["at_least", "at_most", "exactly"]), st.integers(1, 3)
)
_amounts = _numbers | st.sampled_from([c.EVERY, c.BOTH])


def _simple(bricks):
    traits = st.one_of(
        st.builds(c.Is, _plain),
        st.builds(c.Related, st.sampled_from(RELATIONS), _amounts, bricks),
        st.builds(c.Related, st.just("touches"), st.just(c.SOME), st.builds(c.Bricks, _colors)),
        st.builds(c.TouchesOwnColor, st.sampled_from(CONTACTS)),
        st.builds(c.TouchesColors, _amounts, st.sampled_from(CONTACTS), st.booleans()),
        st.builds(c.Bridges, bricks),
    )
    return traits | traits.map(c.Lacks)


def _narrowed(traits):
    return st.builds(lambda bricks, that: replace(bricks, that=that), _plain, traits)


_lists = st.lists(_simple(_plain), min_size=2, max_size=3).map(tuple)
_traits = st.one_of(_simple(_plain | _narrowed(_simple(_plain))), _lists.map(c.HasAll), _lists.map(c.HasAny))
_subjects = _plain | _narrowed(_traits)
narrowed_clauses = st.one_of(
    st.builds(c.Count, _amounts, _subjects, _traits),
    st.builds(c.Total, _numbers, _subjects),
    st.builds(c.PerColor, _numbers | st.just(c.EVERY), _numbers, _subjects, _colors),
    st.builds(c.Compare, _narrowed(_simple(_plain)), st.just("more"), _narrowed(_simple(_plain))),
    st.builds(c.Compare, _plain, st.sampled_from(get_args(c.Comparison)), _plain, st.integers(2, 3)),
)

# Any condition, whether or not a sentence can say it.
_any_amounts = _amounts | st.builds(c.Amount, st.sampled_from(get_args(c.Bound)), st.integers(0, 5))
_any_traits = _traits | _traits.map(c.Lacks)
_bounds = st.sampled_from([*get_args(c.Bound), "over", "under"])
_clauses = st.one_of(
    narrowed_clauses,
    st.builds(c.Count, _any_amounts, _subjects, _any_traits, st.booleans()),
    st.builds(c.Count, _any_amounts, _plain, _simple(_plain), st.booleans()),
    st.builds(c.Total, _any_amounts, _subjects | st.integers(1, 5).map(c.from_layer)),
    st.builds(c.PerColor, _any_amounts, _any_amounts, _subjects, _colors),
    st.builds(c.Compare, _subjects, st.sampled_from(get_args(c.Comparison)), _plain),
    st.builds(c.Height, _bounds, st.sampled_from([25, 50, 74, 75, 76, 100, 130, 250])),
    st.builds(c.Height, _bounds, st.integers(1, 5), st.sampled_from(["vertical", "horizontal"])),
    st.sampled_from([c.Symmetric(), c.OneTower()]),
)
_several = st.lists(_clauses, max_size=2).map(tuple)
any_conditions = _clauses | _clauses.map(c.Not) | _several.map(c.AllOf) | _several.map(c.AnyOf)
