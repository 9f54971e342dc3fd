"""The system libraries that pictures and the window need, with their Debian packages.

`make` runs this file before anything is installed, so it uses the standard library alone.
"""

import ctypes
import os
import platform
import shutil
import sys
import sysconfig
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


def missing_packages(libraries: dict[str, str]) -> list[str]:
    def loads(name: str) -> bool:
        try:
            ctypes.CDLL(name)
        except OSError:
            return False
        return True

    return [package for name, package in libraries.items() if sys.platform == "linux" and not loads(name)]


def remedy(libraries: dict[str, str]) -> str:
    packages = " ".join(missing_packages(libraries) or ["libgl1-mesa-dri"])
    return f"On Debian or Ubuntu, run: sudo apt-get install {packages}"


def has_display() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def packages_to_install(for_tests: bool) -> list[str]:
    packages = missing_packages(HEADLESS_GL | QT | QT_ON_X11)
    files = {
        "usr/lib/*/dri/swrast_dri.so": "libgl1-mesa-dri",
        "usr/share/fonts/*/*/*.?tf": "fonts-dejavu-core",
    }
    if for_tests:
        files |= {"usr/bin/Xvfb": "xvfb", "usr/bin/xauth": "xauth", "usr/bin/xdotool": "xdotool"}
    packages += [package for pattern, package in files.items() if not any(Path("/").glob(pattern))]
    python = f"python3.{sys.version_info.minor}"
    if not find_spec("ensurepip"):
        packages.append(f"{python}-venv")
    if sys.version_info >= (3, 12) or platform.machine() != "x86_64":  # PyBullet must be compiled
        packages += [] if shutil.which("g++") else ["g++"]
        packages += [] if Path(sysconfig.get_path("include"), "Python.h").exists() else [f"{python}-dev"]
    return packages


if __name__ == "__main__":
    print(*packages_to_install(for_tests="--tests" in sys.argv))
