"""The system libraries that pictures and the window need, with their Debian packages, and how to get them.

`make` runs this file before anything is installed, so it uses the standard library alone.
"""

import ctypes
import os
import platform
import shlex
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

HEADLESS_GL = {
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libEGL_mesa.so.0": "libegl-mesa0",
}
QT = {
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
}
QT_ON_X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def missing_libraries(libraries: dict[str, str]) -> list[str]:
    def loads(name: str) -> bool:
        try:
            ctypes.CDLL(name)
        except OSError:
            return False
        return True

    return [name for name in libraries if sys.platform == "linux" and not loads(name)]


def _linux_families() -> set[str]:
    """This distribution and those that it derives from, such as ubuntu and debian."""
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        return set()
    return {release["ID"], *release.get("ID_LIKE", "").split()}


def _uses_apt() -> bool:
    return sys.platform == "linux" and bool(_linux_families() & {"debian", "ubuntu"})


def remedy(libraries: dict[str, str]) -> str:
    """How to get what is missing of `libraries` on this system; if nothing is, how to get an OpenGL driver."""
    if sys.platform == "win32":
        return "Install the graphics card's driver from its maker. A virtual machine needs 3D acceleration turned on."
    if sys.platform == "darwin":
        return "macOS has OpenGL built in. Run turmbau in a desktop session, not over SSH."
    missing = missing_libraries(libraries)
    if _uses_apt():
        return f"Run: sudo apt-get install {' '.join(libraries[name] for name in missing) or 'libgl1-mesa-dri'}"
    # These two find a package by a library that it holds.
    for family, manager, driver in (("fedora", "dnf", "mesa-dri-drivers"), ("suse", "zypper", "Mesa-dri")):
        if family in _linux_families():
            packages = shlex.join(f"{name}()(64bit)" for name in missing)
            return f"Run: sudo {manager} install {packages or driver}"
    if missing:
        return f"Install the packages that hold: {', '.join(missing)}"
    return "Install Mesa, or the graphics card's own OpenGL driver."


def has_display() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def find_chromium() -> str | None:
    """The browser in which the tests try the guests' page."""
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def packages_to_install(for_tests: bool, for_lint: bool = False) -> list[str]:
    """What apt-get should install; nothing on a system that does not use it."""
    if not _uses_apt():
        return []
    libraries = HEADLESS_GL | QT | QT_ON_X11
    packages = [libraries[name] for name in missing_libraries(libraries)]
    files = {
        "usr/lib/*/dri/swrast_dri.so": "libgl1-mesa-dri",
        "usr/share/fonts/*/*/*.?tf": "fonts-dejavu-core",
    }
    if for_tests:
        files |= {"usr/bin/Xvfb": "xvfb", "usr/bin/xauth": "xauth", "usr/bin/xdotool": "xdotool"}
    packages += [package for pattern, package in files.items() if not any(Path("/").glob(pattern))]
    programs = {"chromium": for_tests and not find_chromium(), "npm": for_lint and not shutil.which("npm")}
    packages += [package for package, missing in programs.items() if missing]
    if not find_spec("ensurepip"):
        packages.append(f"python3.{sys.version_info.minor}-venv")
    return packages


if __name__ == "__main__":
    print(*packages_to_install(for_tests="--tests" in sys.argv, for_lint="--lint" in sys.argv))
