import os
import subprocess
import sys

import pytest

SIGNALLED_EARLY = """
import signal, sys
from turmbau.window.shell.application import application, stopped_by_signals
app = application()
with stopped_by_signals(app):
    signal.raise_signal(signal.SIGTERM)
    sys.exit(app.exec())
"""


@pytest.mark.slow
def test_a_signal_from_before_the_event_loop_still_ends_it():
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    assert subprocess.run([sys.executable, "-c", SIGNALLED_EARLY], env=environment, timeout=120).returncode == 143
