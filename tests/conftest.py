import itertools
import json
import os
import signal
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

from turmbau.physics import engines

# A busy machine must fail no test, so the two checks on the clock are off.
settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=60,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
_USERS = itertools.count()
_SLOW_FIXTURES = {"display", "host_command", "turmbau_command"}
# A shell's background job ignores Ctrl-C, and would pass that on to the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    """Whatever starts a process or a window is left out of `make quick`."""
    for item in items:
        if _SLOW_FIXTURES.intersection(getattr(item, "fixturenames", ())):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True, scope="session")
def cache_folder(tmp_path_factory):
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def user_folder(tmp_path_factory, monkeypatch):
    """No test reads or writes the real user's records."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path_factory.getbasetemp() / f"user-{next(_USERS)}"))


@pytest.fixture(params=engines.ENGINES_FOR_FEW)
def engine(request, monkeypatch):
    """Runs a test once with each engine for few pieces as the only one, and so as the default."""
    if request.param not in engines.installed_engines():
        pytest.skip(f"{request.param} is not installed")
    monkeypatch.setattr(engines, "installed_engines", lambda: (request.param,))
    return request.param


@pytest.fixture
def turmbau_command(tmp_path):
    """Runs the real command in a scratch folder, with no display."""

    def run(*arguments, python_options=(), **environment):
        inherited = {key: value for key, value in os.environ.items() if not key.endswith("DISPLAY")}
        command = [sys.executable, *python_options, "-m", "turmbau", *map(str, arguments)]
        return subprocess.run(
            command, cwd=tmp_path, env=inherited | environment, capture_output=True, text=True, timeout=120
        )

    return run


@pytest.fixture
def host_command(tmp_path):
    """Starts `turmbau host` on loopback, and gives the process with its first line."""
    processes = []

    def start(*arguments):
        command = [sys.executable, "-m", "turmbau", "host", *arguments, "--bind", "127.0.0.1", "--port", "0", "--json"]
        process = subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        processes.append(process)
        return process, json.loads(process.stdout.readline() or pytest.fail(process.stderr.read()))

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture(scope="session")
def display():
    read, write = os.pipe()
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", str(write), "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset"],
        pass_fds=[write],
        stderr=subprocess.DEVNULL,
    )
    os.close(write)
    with os.fdopen(read) as announcement:
        yield f":{announcement.readline().strip()}"
    server.terminate()
    server.wait()


@pytest.fixture(scope="session")
def qt(display):
    import shiboken6

    from turmbau.play.worker import background_worker
    from turmbau.window.shell.application import application

    os.environ.pop("WAYLAND_DISPLAY", None)
    os.environ.update(DISPLAY=display, QT_QPA_PLATFORM="xcb")
    app = application()
    with background_worker() as worker:
        yield worker
    shiboken6.delete(app)  # before its display goes


@pytest.fixture
def person(qt, monkeypatch):
    """Someone at a fresh window. An exception in a Qt slot fails the test."""
    from person import Person

    from turmbau.window.shell.application import speak

    escaped = []
    monkeypatch.setattr(sys, "excepthook", lambda kind, error, trace: escaped.append(error))
    someone = Person(qt)
    yield someone
    someone.leave()
    speak("en")
    if escaped:
        raise escaped[0]
