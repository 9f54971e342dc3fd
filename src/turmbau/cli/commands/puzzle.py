"""List the puzzles, or judge a build against one."""

import sys
from pathlib import Path

import click

from turmbau.base.errors import InputError, located, unknown
from turmbau.cli import options
from turmbau.cli.output import BAD_INPUT, DOES_NOT_HOLD, complain, mark, print_json, print_table
from turmbau.geometry.loading import load_scene
from turmbau.puzzles.bests import Bests
from turmbau.puzzles.file import load_puzzle, name_of, puzzle_files, shelf
from turmbau.puzzles.goals import MOST_STARS
from turmbau.puzzles.judging import Judgement, flaw_of, judge
from turmbau.puzzles.model import Puzzle


@click.command("puzzle")
@click.argument("name", metavar="[PUZZLE]", required=False)
@click.argument("file", metavar="[SCENE]", type=options.PATH, required=False)
@options.engine
@options.as_json
def judge_puzzle(name: str | None, file: Path | None, engine: str | None, as_json: bool) -> None:
    """List the puzzles. With PUZZLE, a name or a file, judge SCENE against it, or else its own solution."""
    if name is None:
        sys.exit(_list(as_json))
    puzzle = load_puzzle(source := _file_called(name))
    if not (scene := load_scene(file) if file else puzzle.solved):
        raise InputError(f"{source}: it has no solution; give a scene to judge")
    with located(file or source):
        if not file and (flaw := flaw_of(puzzle, engine)):
            raise InputError(flaw)
        judgement = judge(puzzle, scene, engine=engine)
    if as_json:
        print_json({"puzzle": name_of(source), "file": file and str(file)} | _record(judgement))
    else:
        _print(puzzle, judgement)
    sys.exit(0 if judgement.stars else DOES_NOT_HOLD)


def _file_called(name: str) -> Path:
    known = {name_of(file): file for file in reversed(puzzle_files())}
    if name not in known and not (Path(name).suffix or Path(name).is_file()):
        raise unknown("puzzle", name, reversed(known))
    return known.get(name, Path(name))


def _list(as_json: bool) -> int:
    (puzzles, complaints), bests = shelf(), Bests()
    rows = []
    for file, puzzle in puzzles.items():
        name, best, stars = name_of(file), bests.of(puzzle), bests.stars(puzzle)
        score = best.score if best else None
        if as_json:
            about = {"puzzle": name, "file": str(file), "title": str(puzzle.title), "difficulty": puzzle.difficulty}
            print_json(about | {"stars": stars, "best": score})
        spelled = puzzle.score.spelled(score) if puzzle.score and score is not None else ""
        rows.append((name, str(puzzle.title), str(puzzle.difficulty), f"{stars}/{MOST_STARS}", spelled))
    if not as_json:
        print_table(("puzzle", "title", "difficulty", "stars", "best"), rows)
    for complaint in complaints:
        complain(complaint)
    return BAD_INPUT if complaints else 0


def _record(judgement: Judgement) -> dict[str, object]:
    goals = [
        {"text": text, "holds": verdict and verdict.holds, "why": (verdict and verdict.why) or None}
        for text, verdict in judgement.lines
    ]
    result = {"solved": bool(judgement.stars), "stars": judgement.stars, "score": judgement.score}
    return result | {"foul": judgement.foul and judgement.foul.why, "goals": goals}


def _print(puzzle: Puzzle, judgement: Judgement) -> None:
    result = f"solved, {judgement.stars} of {MOST_STARS} stars" if judgement.stars else "not solved"
    click.echo(f"{puzzle.title}: {result}")
    if judgement.foul:
        click.echo(f"  {mark(False)} {judgement.foul.why}")
        return
    for text, verdict in judgement.lines:
        why = f"\n      {verdict.why}" if verdict and not verdict.holds else ""
        click.echo(f"  {mark(verdict.holds if verdict else None)} {text}{why}")
    if (score := puzzle.score) and judgement.score is not None:
        marks = ", ".join(map(score.spelled, score.marks))
        click.echo(f"  {score}: {score.spelled(judgement.score)} (marks: {marks})")
