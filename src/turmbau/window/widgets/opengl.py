"""The window's OpenGL: asks Qt for it, and lends it to moderngl."""

from typing import Any

import moderngl
from PySide6.QtGui import QOpenGLContext, QSurfaceFormat

from turmbau.base.errors import SetupError
from turmbau.base.system import remedy

_VERSION = (3, 3)


def surface_format() -> QSurfaceFormat:
    surface = QSurfaceFormat()
    surface.setRenderableType(QSurfaceFormat.RenderableType.OpenGL)  # under EGL, Qt might choose OpenGL ES
    surface.setVersion(*_VERSION)
    surface.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)  # macOS has 3.3 in no other
    surface.setDepthBufferSize(24)
    return surface


def require_opengl() -> None:
    """Qt settles for an older version without a word."""
    context = QOpenGLContext()
    if not context.create() or (context.format().majorVersion(), context.format().minorVersion()) < _VERSION:
        raise SetupError(f"the window needs OpenGL 3.3, which this display does not offer. {remedy({})}")


class _Loader:
    """Only Qt knows which library its context came from: GLX, EGL, the system's own or a software one."""

    def __init__(self, context: QOpenGLContext) -> None:
        self._context = context

    def load_opengl_function(self, name: str) -> int:
        return self._context.getProcAddress(name.encode())


def attach(context: QOpenGLContext) -> Any:
    """A moderngl context for Qt's, which must be current. Each view needs its own."""
    moderngl.init_context(_Loader(context))
    return moderngl.get_context()
