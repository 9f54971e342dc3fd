"""A user's own HiGHS models, in one process with ours. A fault here can crash, so each case gets a process."""

import subprocess
import sys

import pytest

PROGRAM = """
import os, random, highspy, turmbau
from turmbau.scene import samples

def ours(*_):
    assert round(turmbau.check(samples.column(3), static=True).tilt_margin_deg, 1) == 18.4

def knapsack(threads):
    model, rng = highspy.Highs(), random.Random(0)
    model.setOptionValue("log_to_console", False)
    model.setOptionValue("threads", threads)
    items = [model.addBinary(obj=-rng.randint(1, 99)) for _ in range(20)]
    for _ in range(3):
        model.addConstr(sum(rng.randint(1, 99) * item for item in items) <= 300)
    return model

def solve(model):
    assert model.run() == highspy.HighsStatus.kOk and model.getModelStatus() == highspy.HighsModelStatus.kOptimal

def theirs(threads):
    solve(knapsack(threads))

def in_child(*steps):
    if not (child := os.fork()):
        [step() for step in steps]
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0

def from_callbacks():
    calls = []
    subscribed, plain = knapsack(1), knapsack(1)
    subscribed.cbMipImprovingSolution.subscribe(lambda event: calls.append("subscribed") or ours())
    plain.setCallback(lambda *given: calls.append("plain") or ours(), None)
    plain.startCallback(highspy.cb.HighsCallbackType.kCallbackMipImprovingSolution)
    solve(subscribed), solve(plain)
    assert set(calls) == {"subscribed", "plain"}
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "steps",
    [
        "ours(), in_child(lambda: theirs(2), ours), theirs(2), ours(), theirs(2)",
        "theirs(3), ours(), theirs(3), in_child(ours), highspy.Highs.resetGlobalScheduler(True), ours(), theirs(2)",
        "from_callbacks()",
    ],
    ids=["ours first", "theirs first", "ours inside theirs"],
)
def test_a_users_models_and_ours_do_not_disturb_each_other(steps):
    done = subprocess.run([sys.executable, "-c", PROGRAM + steps], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
