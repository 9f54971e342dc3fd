import os
import threading
import time

import psutil
import pytest

from turmbau.base.errors import Cancelled, InputError, SimulationError, require_between
from turmbau.base.language import language, speaking
from turmbau.base.progress import report
from turmbau.base.stoppable import StoppableWorker


def never_ending():
    report("simulating", 1, 4)
    threading.Event().wait()


@pytest.mark.slow
def test_a_job_that_heeds_nothing_is_stopped_and_the_next_gets_a_new_process():
    worker = StoppableWorker()
    try:
        with speaking("de"):
            assert worker.submit(language).result() == "de"
        with pytest.raises(InputError, match="layers"):
            worker.submit(require_between, "layers", 0, 1, 2).result()
        process = psutil.Process(worker.submit(os.getpid).result())
        stuck, waiting = worker.submit(never_ending), worker.submit(os.getpid)
        while not (worker.progress or stuck.done()):
            time.sleep(0.01)
        assert worker.progress == ("simulating", 1, 4)
        worker.stop()
        assert isinstance(stuck.exception(), Cancelled) and waiting.cancelled() and worker.progress is None
        assert isinstance(worker.submit(os._exit, 1).exception(), SimulationError)
        assert worker.submit(os.getpid).result() != process.pid
        assert not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    finally:
        worker.stop()
