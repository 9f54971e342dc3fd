"""Host a game that others join from their phones or laptops."""

import io
import json
import signal
import sys
import time
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click
import msgspec
import segno
from click.core import ParameterSource
from msgspec.structs import replace

from turmbau.base.errors import InputError, located
from turmbau.base.files import read_text
from turmbau.base.processes import AtOnce
from turmbau.base.settings import SURFACE_FRICTIONS, load_settings
from turmbau.base.sizes import ASSUMED
from turmbau.base.spelling import shortened, word
from turmbau.cli import options
from turmbau.cli.commands.play import brick_choices, dice_choices
from turmbau.cli.output import complain, print_json
from turmbau.games.saving import stand_in_line
from turmbau.games.starting import make_setup, start_game
from turmbau.geometry.loading import load_scene
from turmbau.host.addresses import QR_BORDER, as_address, home_addresses, is_loopback, usual_address
from turmbau.host.builds import builds_folder
from turmbau.host.hosting import Host
from turmbau.host.party import Party
from turmbau.host.saving import party_folder
from turmbau.physics.engines import choose_engine
from turmbau.play.together import require_small_enough
from turmbau.play.worker import background_worker
from turmbau.presentation.choices import GAMES, Choices, Wish, choices_of
from turmbau.scene.file import cards_from_json
from turmbau.scene.model import Scene, Table

_BLACK, _WHITE = 16, 231  # of the 256 colours, which no theme changes: a light terminal would invert the QR code


@click.group()
def host() -> None:
    """Host a game. Everyone joins from a phone or laptop in your home network, and installs nothing."""


_hosting_options = options.several(
    click.option("--bots", type=click.IntRange(0, 6), default=0, help="How many bots the lobby begins with."),
    click.option("--seed", type=int, help="For the first game's luck."),
    options.own_set,
    options.engine,
    click.option("--bind", metavar="ADDRESS", help="Where to listen. By default, in this machine's home network."),
    click.option("--port", type=click.IntRange(0, 65535), default=0, help="0 takes a free one."),
    click.option("--public-url", metavar="URL", help="Where an HTTPS proxy offers this host, for the link."),
    click.option("--new", is_flag=True, help="Give up an unfinished hosted game, and begin afresh."),
    options.as_json,
)


@host.command()
@dice_choices
@_hosting_options
def dice(**given: Any) -> None:
    """Würfelturm. The lobby can change every choice."""
    _host("dice", **given)


@host.command()
@brick_choices
@_hosting_options
def bricks(**given: Any) -> None:
    """TowerBrix. The lobby can change every choice."""
    _host("bricks", **given)


@host.command()
@click.argument("scene", type=options.PATH, required=False)
@dice_choices
@_hosting_options
def sandbox(scene: Path | None, **given: Any) -> None:
    """Build together, from a scene file if one is given, and play the take-out game.

    Bots leave when it starts. --edition, --hand and --mischief count when the lobby changes to Würfelturm.
    """
    _host("sandbox", scene_file=scene, **given)


def _host(
    game: str,
    bind: str | None,
    port: int,
    public_url: str | None,
    new: bool,
    as_json: bool,
    scene_file: Path | None = None,
    **given: Any,
) -> None:
    address, site = as_address(bind) if bind else usual_address(), _public_site(public_url)
    source = click.get_current_context().get_parameter_source
    typed = {name: given[name] for name in sorted(given) if source(name) is not ParameterSource.DEFAULT}
    choices = _choices(game, given)
    if scene_file:
        choices = replace(choices, scene=_scene_to_build_on(scene_file, choices))
        typed["scene"] = sha256(read_text(scene_file).encode()).hexdigest()  # an edited file is another wish
    asked, wish = json.dumps([game, typed], default=msgspec.to_builtins), Wish(choices, given["bots"])
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with party_folder(game) as folder, background_worker() as worker:
        try:
            former = None if new else folder.former_party(worker)
            if former and not typed and (former.wish or former).choices.game == game:
                asked = former.asked  # with no choices given, any party at that game is meant
            party = former if former and _goes_on(former, asked, wish) else folder.new_party(wish, worker, asked)
        except InputError as error:
            raise InputError(f"{error}. With --new, you begin afresh") from None
        party.on_trouble, party.on_saved_again = complain, lambda: complain("The game is being saved again.")
        running = Host(party, folder, site)
        try:
            running.start(address, port)
            _announce(running, party is former, as_json)
            while not running.failure:
                time.sleep(0.5)
            raise running.failure
        finally:
            running.stop()


def _choices(game: str, given: dict[str, Any]) -> Choices:
    settings, record = load_settings(), dict(given)
    table = Table(friction=SURFACE_FRICTIONS[settings.surface])
    record["sizes"] = (settings.sizes or ASSUMED) if record["sizes"] is ASSUMED else record["sizes"]
    choices = _game_choices("dice" if game == "sandbox" else game, record)
    return replace(choices, game=game, table=table, grazing_touches=settings.grazing_touches)


def _scene_to_build_on(file: Path, choices: Choices) -> Scene:
    """The user is told of all in the file that does not count."""
    scene = load_scene(file, sizes=choices.sizes)
    with located(file):
        require_small_enough(scene, choices.engine)
    if scene.actions:
        complain(f"{file}: its actions are not played. To build on their outcome, save that with turmbau simulate -o.")
    if scene.draft:
        complain(f"{file}: a shared table has no drafts, so whatever does not stand falls at the start.")
    if cards_from_json(read_text(file)):
        complain(f"{file}: a shared table judges no cards, so the pinned ones are left out.")
    return scene.with_actions().let_go()


def _game_choices(game: str, record: dict[str, Any]) -> Choices:
    deck, sizes, seats = record.pop("deck", None), record.pop("sizes"), 1 if word(record.get("mode")) == "solo" else 2
    bots = min(record["bots"], seats)
    team = {"players": [f"Player {number + 1}" for number in range(seats - bots)], "bots": bots}
    setup = make_setup(game, record | team, deck, sizes)
    start_game(setup, AtOnce())  # refuses a bad choice before anyone joins
    return choices_of(setup)


def _goes_on(party: Party, asked: str, wish: Wish) -> bool:
    """That of the same command does, and any whose game is unfinished."""
    if party.asked != asked:
        if not party.unfinished:
            return False
        party.asked = asked
        party.grant(wish)
    if party.wish:
        complain(
            f"The unfinished game of {GAMES[party.choices.game]} goes on as it was begun, and your other choices "
            "wait for the lobby. --new gives that game up."
        )
    if party.recorder and (engine := party.recorder.missing_engine):
        complain(stand_in_line(engine))
    return True


def _public_site(url: str | None) -> str | None:
    if url is None:
        return None
    try:
        parts = urlsplit(url)
        is_site = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_site = False
    if not is_site or set(url) & set("?#@ ") or not url.isprintable() or len(url) > 200:
        raise InputError(f"--public-url must be like https://turm.example.org, not {shortened(url)}")
    return url.rstrip("/")


def _announce(running: Host, resumed: bool, as_json: bool) -> None:
    party, address = running.party, running.address
    if as_json:
        engine = party.game.view(None).engine if party.game else choose_engine(party.choices.engine)
        links = {"url": running.link, "host_url": running.host_link, "address": address, "port": party.port}
        print_json(links | {"game": party.choices.game, "engine": engine, "resumed": resumed})
        return
    if sys.stdout.isatty() and "utf" in sys.stdout.encoding.lower():
        segno.make_qr(running.link).terminal(code := io.StringIO(), border=QR_BORDER, compact=True)
        for line in code.getvalue().splitlines():
            click.secho(line, fg=_WHITE, bg=_BLACK)
    going_on = " This goes on with the last game; --new begins afresh." * resumed
    click.echo(f"Hosting {GAMES[party.choices.game]}.{going_on}")
    click.echo(f"Guests join at: {running.link}")
    click.echo(f"Your own link, to free seats and end games: {running.host_link}")
    if party.choices.game == "sandbox":
        click.echo(f"Each build is kept in {builds_folder()}, as a file for turmbau open.")
    if is_loopback(address) and running.link.startswith("http://"):
        click.echo("Only this machine can join. To let others in, give --bind an address in your network.")
    elif others := [each for each in home_addresses() if each not in running.link]:
        click.echo(f"If guests cannot reach it, try --bind with: {', '.join(others)}")
    click.echo("Ctrl-C stops it.")
