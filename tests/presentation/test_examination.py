import pytest
from slow_worker import SlowWorker

from turmbau.base.errors import Cancelled, SimulationError
from turmbau.presentation.examination import Case, Examination
from turmbau.scene import buildings
from turmbau.scene.builders import block
from turmbau.scene.model import Scene

TABLE = Scene([block("foot", (100, 40, 20), 50, (0, 0, 10))])


def holding(x):
    return Case(TABLE, block("held", (100, 40, 20), 50, (x, 0, 30)))


def test_only_the_latest_place_of_the_hand_is_asked_about():
    examination, worker = Examination(), SlowWorker()
    for x in range(0, 70, 10):
        assert not examination.diagram_of(holding(x), worker).forces
    worker.finish()
    assert examination.diagram_of(holding(60), worker).headline.startswith("It stands")  # the last answer stays
    worker.finish()
    assert examination.diagram_of(holding(60), worker).balance.leeway_mm == pytest.approx(-10)
    assert len(worker.jobs) == 2 and not examination.job


def test_the_trials_go_on_until_every_piece_is_tried_and_begin_with_the_one_pointed_at():
    examination, worker, case = Examination(), SlowWorker(), Case(buildings.square_tower(30))
    pointed = case.table.pieces[0].id
    examination.diagram_of(case, worker)
    worker.finish()
    assert pointed not in examination.diagram_of(case, worker, pointed).remarks
    assert worker.jobs[-1][2][1][0] == pointed
    worker.finish()
    assert len(examination.diagram_of(case, worker).remarks) == 60 and not examination.job


def test_a_stopped_job_is_asked_again_and_a_failed_one_is_not():
    examination, worker = Examination(), SlowWorker()
    examination.diagram_of(Case(TABLE), worker)
    for error in (Cancelled(), SimulationError("the worker process has ended")):
        examination.job.set_exception(error)
        diagram = examination.diagram_of(Case(TABLE), worker)
    assert diagram.headline == "No X-ray: the worker process has ended." and not examination.job
