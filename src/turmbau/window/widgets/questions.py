"""The former place of `confirm`."""

from turmbau.window.widgets.dialogs import confirm as confirm
