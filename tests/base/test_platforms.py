"""Windows, macOS, other kinds of Linux, and EGL. Another system is simulated by its name and the trait in question."""

import errno
import io
import os
import platform
import signal
import subprocess
import sys
import tomllib
from types import SimpleNamespace

import pytest
from builders import ROOT
from packaging.requirements import Requirement

from turmbau import save_scene
from turmbau.base import processes, system
from turmbau.base.language import speaking
from turmbau.cli import main, output
from turmbau.physics.engines.bullet import clients
from turmbau.scene import samples
from turmbau.studies.workers import open_workers
from turmbau.window.shell.help_pages import PAGES, page_text
from turmbau.window.widgets import keys

LIBRARIES = {"libc.so.6": "libc6", "libturmbau-none.so.1": "some-package"}


def pretend(monkeypatch, name, *modules):
    """Only these modules are told; the standard library would go looking for the real thing."""

    class OtherSystem:
        platform = name

        def __getattr__(self, attribute):
            return getattr(sys, attribute)

    for module in modules:
        monkeypatch.setattr(module, "sys", OtherSystem())


def python(program, *arguments, **environment):
    inherited = {key: value for key, value in os.environ.items() if key != "WAYLAND_DISPLAY"}
    command = [sys.executable, "-c", program, *arguments]
    return subprocess.run(command, env=inherited | environment, capture_output=True, text=True, timeout=120)


# Dependencies


@pytest.mark.parametrize(
    ("name", "machine", "version", "engines"),
    [
        ("linux", "x86_64", "3.11", {"mujoco-core", "pybullet"}),
        ("linux", "x86_64", "3.12", {"mujoco-core"}),
        ("linux", "aarch64", "3.11", {"mujoco-core"}),
        ("win32", "AMD64", "3.11", {"mujoco-core"}),
        ("darwin", "x86_64", "3.11", {"mujoco-core"}),
        ("darwin", "arm64", "3.13", {"mujoco-core"}),
    ],
)
def test_pybullet_is_required_only_where_it_has_a_wheel(name, machine, version, engines):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    there = {"sys_platform": name, "platform_machine": machine, "python_version": version}
    listed = map(Requirement, project["dependencies"])
    required = {each.name for each in listed if not each.marker or each.marker.evaluate(there)}
    assert required & {"mujoco-core", "pybullet"} == engines


# OpenGL

VIEWS = """
import sys
import numpy as np
from turmbau.render.picture import colours
from turmbau.render.renderer import Overlay
from turmbau.scene import samples
from turmbau.window.shell.application import application
from turmbau.window.widgets.viewport import Viewport

def shows_red(red, green):
    return (red > 3 * green.astype(int)).mean() > 0.01

def shows_the_gate(view):
    image = view.grabFramebuffer()
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4)
    return shows_red(pixels[:, 2], pixels[:, 1])

def draw_headless():
    if "pictures" in sys.argv:
        pixels = colours(gate, (64, 64))
        assert shows_red(pixels[..., 0], pixels[..., 1])

views, gate = [], samples.gate()
draw_headless()
app = application()
for _ in range(2):
    views.append(view := Viewport())
    view.show()
    view.camera = view.camera.framing(gate, view.aspect)
    view.display(gate, Overlay())
    app.processEvents()
    draw_headless()
    print(*(shows_the_gate(each) for each in 2 * views))  # the second frame of each is the smoothed one
"""


@pytest.mark.long
@pytest.mark.parametrize("between", ["nothing", "pictures"])
@pytest.mark.parametrize("binding", ["xcb_egl", "xcb_glx"])
def test_two_views_draw_in_one_process(display, binding, between):
    done = python(VIEWS, between, DISPLAY=display, QT_QPA_PLATFORM="xcb", QT_XCB_GL_INTEGRATION=binding)
    assert (done.returncode, done.stdout.split()) == (0, ["True"] * 6), done.stderr


def test_an_old_opengl_gets_a_message_from_the_window_and_from_pictures(turmbau_command, display):
    window = turmbau_command(DISPLAY=display, QT_QPA_PLATFORM="xcb", MESA_GL_VERSION_OVERRIDE="2.1")
    demo = turmbau_command("demo", MESA_GL_VERSION_OVERRIDE="2.1")
    for done in (window, demo):
        assert done.returncode == 2 and "OpenGL 3.3" in done.stderr and "Traceback" not in done.stderr


# Advice


@pytest.mark.parametrize(
    ("release", "for_a_library", "for_a_driver"),
    [
        ({"ID": "debian"}, "sudo apt-get install some-package", "sudo apt-get install libgl1-mesa-dri"),
        ({"ID": "linuxmint", "ID_LIKE": "ubuntu"}, "apt-get install some-package", "apt-get install libgl1-mesa-dri"),
        ({"ID": "fedora"}, "sudo dnf install 'libturmbau-none.so.1()(64bit)'", "sudo dnf install mesa-dri-drivers"),
        ({"ID": "sles", "ID_LIKE": "suse"}, "zypper install 'libturmbau-none.so.1()(64bit)'", "install Mesa-dri"),
        ({"ID": "arch"}, "packages that hold: libturmbau-none.so.1", "own OpenGL driver."),
    ],
    ids=["debian", "mint", "fedora", "suse", "arch"],
)
def test_each_linux_gets_advice_for_its_own_packages(monkeypatch, release, for_a_library, for_a_driver):
    monkeypatch.setattr(platform, "freedesktop_os_release", lambda: release)
    monkeypatch.setattr(system, "QT", LIBRARIES)
    assert system.remedy(LIBRARIES).endswith(for_a_library) and system.remedy({}).endswith(for_a_driver)
    assert ("some-package" in system.packages_to_install(for_tests=False)) == ("apt-get" in for_a_library)


@pytest.mark.parametrize(("name", "told"), [("win32", "driver"), ("darwin", "macOS")])
def test_windows_and_macos_hear_nothing_of_apt(monkeypatch, name, told):
    pretend(monkeypatch, name, system)
    assert told in system.remedy(LIBRARIES) and "apt" not in system.remedy(LIBRARIES)
    assert system.packages_to_install(for_tests=True) == []


@pytest.mark.parametrize(("code", "control"), [("en", "Ctrl"), ("de", "Strg")])
def test_the_help_says_cmd_only_on_a_mac(monkeypatch, code, control):
    with speaking(code):
        elsewhere = "".join(map(page_text, PAGES))
        pretend(monkeypatch, "darwin", keys)
        on_a_mac = "".join(map(page_text, PAGES))
    assert on_a_mac.count("Cmd+") == elsewhere.count(control) > 0
    assert control not in on_a_mac and "Cmd" not in elsewhere and "⌫, Esc |" in on_a_mac


# Output


def printed_in_cp1252(monkeypatch, text):
    stream = io.TextIOWrapper(io.BytesIO(), "cp1252")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", stream)
        patch.setattr(sys, "stderr", None)
        output.prepare_output()
        print(text, end="", flush=True)
    return stream.buffer.getvalue()


def test_windows_writes_files_and_pipes_in_utf_8_unless_told_otherwise(monkeypatch):
    pretend(monkeypatch, "win32", output)
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    assert printed_in_cp1252(monkeypatch, "✓ 18° 李") == "✓ 18° 李".encode()
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert printed_in_cp1252(monkeypatch, "✓✗ 18° 李") == b"+x 18\xb0 \\u674e"


def test_a_verdict_can_be_read_in_cp1252(tmp_path):
    save_scene(samples.gate(), tmp_path / "gate.json")
    command = [sys.executable, "-m", "turmbau", "check", tmp_path / "gate.json", "--card", "A4", "--card", "A5"]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert (done.returncode, done.stderr) == (1, b"")
    assert all(part in done.stdout.decode("cp1252") for part in ("18.4°", "+ A4", "x A5"))


def test_a_pipe_that_windows_has_closed_ends_the_command_quietly(monkeypatch, tmp_path, capsys):
    class ClosedPipe(io.StringIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

        def fileno(self):
            return file.fileno()

    pretend(monkeypatch, "win32", output)
    monkeypatch.setattr(main, "app", lambda **_: print("✓"))
    with (tmp_path / "pipe").open("w") as file, monkeypatch.context() as patch, pytest.raises(SystemExit) as ending:
        patch.setattr(sys, "stdout", ClosedPipe())
        main.run()
    assert (ending.value.code, capsys.readouterr().err) == (1, "")


def test_a_windows_console_is_never_redirected_but_a_pipe_is(monkeypatch, capfd):
    flushed = []
    pretend(monkeypatch, "win32", clients)
    monkeypatch.setattr(clients.ctypes, "CDLL", lambda name: SimpleNamespace(fflush=lambda _: flushed.append(name)))
    monkeypatch.setattr(os, "isatty", lambda descriptor: descriptor == 2)
    with clients._silenced():
        os.write(1, b"into the pipe")
        os.write(2, b"on the console")
    os.write(1, b"afterwards")
    assert tuple(capfd.readouterr()) == ("afterwards", "on the console")
    assert flushed == ["ucrtbase"] * 2


WITHOUT_STREAMS = """
import os, sys
from turmbau.__main__ import main
for descriptor in range(3):
    os.close(descriptor)
sys.stdin = sys.stdout = sys.stderr = None
main()
"""


@pytest.mark.slow
def test_a_command_works_with_no_standard_streams_as_under_pythonw(tmp_path):
    save_scene(samples.lean(72), tmp_path / "falls.json")
    done = python(WITHOUT_STREAMS, "simulate", tmp_path / "falls.json", "-o", tmp_path / "after.json")
    assert done.returncode == 0 and (tmp_path / "after.json").stat().st_size > 100
    assert python(WITHOUT_STREAMS, "simulate", tmp_path / "missing.json").returncode == 2


# Processes and files


def test_windows_gets_no_more_workers_than_it_can_wait_for(monkeypatch):
    with open_workers(200, None) as workers:
        assert workers.executor._max_workers == 200
    pretend(monkeypatch, "win32", processes)
    with open_workers(200, None) as workers:
        assert (workers.executor._max_workers, workers.room()) == (61, 122)


def test_a_worker_on_windows_starts_deaf_to_ctrl_c_and_its_parent_hears_again(monkeypatch):
    calls = []
    kernel = SimpleNamespace(SetConsoleCtrlHandler=lambda _, deaf: calls.append((deaf, len(pool._processes))))
    pretend(monkeypatch, "win32", processes)
    monkeypatch.setattr(processes.ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    monkeypatch.setattr(processes, "signal", SimpleNamespace(SIGINT=signal.SIGINT))  # it has no masks
    with processes.worker_processes(1) as pool:
        assert pool.submit(abs, -3).result() == 3
    assert calls == [(True, 0), (False, 1)]
