"""The `turmbau` command. Only the module of the command that is given gets imported, so that each starts quickly."""

import errno
import gc
import os
import sys
import warnings
from importlib import import_module

import click

from turmbau.base.errors import TurmbauError, unknown
from turmbau.cli.output import (
    BAD_INPUT,
    DOES_NOT_HOLD,
    complain,
    drop_output,
    flush_output,
    prepare_output,
    reader_is_gone,
)

_WRITING_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)
_COMMANDS = {
    "open": ("opening", "Open the window, with a scene if one is given."),
    "play": ("games", "Play a game in the window, or let bots play it."),
    "host": ("hosting", "Host a game that others join from their phones or laptops."),
    "replay": ("replays", "Play a saved game back."),
    "demo": ("demo", "A short tour that needs no display."),
    "check": ("check", "Say whether scenes stand, and judge cards against them."),
    "simulate": ("simulate", "Run a scene's actions, and say who felled what."),
    "whatif": ("whatif", "Say what falls without each piece, and what if pieces are placed with errors."),
    "render": ("pictures", "Draw a scene."),
    "export": ("pictures", "Write a scene as a glTF or MJCF model."),
    "cards": ("cards", "List the cards."),
    "solve": ("solve", "Build a tower for a hand of cards."),
    "study": ("studies", "Run an experiment, and write its figures and plots."),
    "trial": ("studies", "Save or open one trial of a study as a scene."),
}


class _LateGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in _COMMANDS:
            raise unknown("command", cmd_name, _COMMANDS)
        gc.disable()  # imports make no garbage, and looking for it takes a tenth of their time
        found = vars(import_module(f"turmbau.cli.{_COMMANDS[cmd_name][0]}")).values()
        gc.freeze()
        gc.enable()
        return next(each for each in found if isinstance(each, click.Command) and each.name == cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, told) for name, (_, told) in _COMMANDS.items()])


@click.group(
    cls=_LateGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 110},
)
@click.version_option(package_name="turmbau", message="turmbau %(version)s")
@click.pass_context
def app(context: click.Context) -> None:
    """Stack dice and bricks under true physics. With no command, the window opens.

    Exit 0: what was asked holds. Exit 1: it does not, or is not known. Exit 2: bad input.
    """
    if context.invoked_subcommand is None:
        from turmbau.window.shell.launch import run

        sys.exit(run())


def run() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are tiny, and its idle threads spin
    prepare_output()
    warnings.formatwarning = lambda message, *_, **__: f"turmbau: {message}\n"
    try:
        try:
            app(prog_name="turmbau", standalone_mode=False)
        finally:
            flush_output()
    except click.ClickException as error:
        error.show()
        sys.exit(BAD_INPUT)
    except TurmbauError as error:
        complain(error)
        sys.exit(BAD_INPUT)
    except OSError as error:
        if reader_is_gone(error):  # as click ends on a broken pipe
            drop_output()
            sys.exit(DOES_NOT_HOLD)
        if error.errno not in _WRITING_ERRORS or error.filename:
            raise
        drop_output()
        complain(f"the output could not be written: {error.strerror}")
        sys.exit(BAD_INPUT)
    except click.Abort:
        raise KeyboardInterrupt from None
