import pytest

from turmbau import load_scene
from turmbau.base.processes import AtOnce
from turmbau.games.autosave import Autosave, game_autosave, own_folder, sandbox_autosave
from turmbau.games.saving import Recorder, load_game
from turmbau.games.starting import start_game
from turmbau.play.dice import DiceSetup, commands
from turmbau.scene import samples


def block(file):
    file.unlink(missing_ok=True)
    file.mkdir(parents=True)


@pytest.fixture
def autosave():
    autosave = Autosave()
    autosave.begin(Recorder(start_game(DiceSetup(seed=1), AtOnce())))
    return autosave


def test_each_failure_of_the_games_autosave_is_told_once_and_made_good_without_a_move(autosave):
    game = autosave.recorder.game
    assert autosave.keep_game() is None
    for name in ("Ana", "Ben"):
        block(game_autosave())
        game.reseat(0, type(game.state.seats[0])(name))
        assert "autosave.json" in str(autosave.keep_game())
        assert autosave.retry() is None and autosave.game_file.failure
        game_autosave().rmdir()
        assert autosave.retry() is None and not autosave.failing
        assert load_game(game_autosave()).game.seats[0].name == name


def test_the_same_holds_for_the_sandbox(autosave):
    autosave.keep_sandbox(samples.gate())
    for count in (2, 3):
        block(sandbox_autosave())
        assert "sandbox.json" in str(autosave.keep_sandbox(samples.column(count)))
        assert autosave.retry() is None and autosave.failing
        sandbox_autosave().rmdir()
        assert autosave.retry() is None and len(load_scene(sandbox_autosave()).pieces) == count


def test_a_game_that_is_broken_off_is_not_led_into_the_same_move_again(autosave):
    autosave.keep_game()
    autosave.recorder.game.submit(0, commands.ShakeTable())
    autosave.keep_game()
    assert load_game(game_autosave()).under_way
    assert autosave.break_off() is None and load_game(game_autosave()).under_way is None


def test_two_windows_at_once_do_not_save_over_each_other():
    with own_folder() as first, own_folder() as second:
        for folder, count in ((first, 2), (second, 3)):
            assert Autosave(folder).keep_sandbox(samples.column(count)) is None
    with own_folder() as first, own_folder() as second:
        assert [len(load_scene(sandbox_autosave(folder)).pieces) for folder in (first, second)] == [2, 3]
    assert sandbox_autosave(first) == sandbox_autosave()


def test_a_file_that_has_gone_is_written_again(autosave):
    autosave.keep_game()
    game_autosave().unlink()
    assert autosave.retry() is None and load_game(game_autosave()) == autosave.recorder.saved
