import re
from pathlib import Path

import turmbau
from turmbau.scene.file import scene_from_json

DOCS = Path(__file__).parents[1] / "docs"


def test_every_public_name_exists_and_is_documented():
    page = (DOCS / "api.md").read_text()
    for name in turmbau.__all__:
        assert callable(getattr(turmbau, name))
        assert re.search(rf"`{name}\b", page), name


def test_the_manuals_scene_runs():
    example = re.search(r"```json\n(.*?)```", (DOCS / "files.md").read_text(), re.DOTALL)[1]
    assert turmbau.simulate(scene_from_json(example)).fallen == {"d1": "Ben"}
