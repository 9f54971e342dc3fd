"""The `turmbau` command. Only the module of the command that is given gets imported, so that each starts quickly."""

import os
import sys
import warnings
from importlib import import_module
from pathlib import Path

import click

from turmbau.base.errors import TurmbauError, unknown
from turmbau.cli.output import BAD_INPUT, checked_output, complain
from turmbau.cli.starting import loading

_FILES = {file.stem: file for file in Path(__file__).with_name("commands").glob("[a-z]*.py")}
_LISTED_FIRST = ("open", "play", "host", "replay", "demo", "build", "check", "simulate", "whatif", "render", "export")


class _LateGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(dict.fromkeys([*_LISTED_FIRST, *sorted(_FILES)]))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in _FILES:
            raise unknown("command", cmd_name, self.list_commands(ctx))
        with loading():
            found = vars(import_module(f"turmbau.cli.commands.{cmd_name}")).values()
        return next(each for each in found if isinstance(each, click.Command) and each.name == cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        first_lines = {name: _FILES[name].read_text("utf-8").partition("\n")[0] for name in self.list_commands(ctx)}
        with formatter.section("Commands"):
            formatter.write_dl([(name, line.strip('"')) for name, line in first_lines.items()])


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
    warnings.formatwarning = lambda message, *_, **__: f"turmbau: {message}\n"
    try:
        with checked_output():
            app(prog_name="turmbau", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        sys.exit(BAD_INPUT)
    except TurmbauError as error:
        complain(error)
        sys.exit(BAD_INPUT)
    except click.Abort:
        raise KeyboardInterrupt from None
