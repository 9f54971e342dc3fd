"""The data card of a set of towers."""

import shlex
from collections import Counter
from typing import Any

from turmbau.base.resources import asset
from turmbau.base.sizes import ASSUMED
from turmbau.studies.design import ENGINE_TITLES
from turmbau.studies.plan import Plan
from turmbau.studies.result import StudyResult
from turmbau.studies.tower_files import view_count


def data_card(result: StudyResult) -> str:
    import jinja2  # late: workers never need it

    plan, counts, adjusted, simulated = result._plan, Counter[tuple[str, str, bool | None]](), 0, 0
    for row in result.trials():
        counts[row["kind"], row["split"], row["stands"]] += 1
        adjusted += row.get("spread_changed", False)
        simulated += row["judged_by"] == "simulation"
    environment = jinja2.Environment(trim_blocks=True, keep_trailing_newline=True)
    return environment.from_string(asset("data_card.md").read_text("utf-8")).render(
        file=plan.study.data_set,
        record=result.as_dict(),
        given=plan.parameters,
        command=_command(plan),
        method=plan.study.method.replace("{engine}", ENGINE_TITLES[plan.engine]),
        groups=sorted({key[:2] for key in counts}, key=lambda group: (group[0], group[1] == "test")),
        counts=counts,
        adjusted=adjusted,
        simulated=simulated,
        has_views=view_count(plan.parameters) > 0,
    )


def _command(plan: Plan) -> str:
    words = ["turmbau", "study", plan.study.name, "--trials", str(plan.counts[0]), "--seed", str(plan.seed)]
    words += ["--sample", str(plan.sample), "--engine", plan.engine]
    for parameter in plan.study.parameters:
        flag, value = f"--{parameter.name.replace('_', '-')}", plan.parameters[parameter.name]
        if value != parameter.settle(None):
            words += [flag] if value is True else [flag, _listed(value, ",")]
    for key in ASSUMED.__struct_fields__:
        values = list(dict.fromkeys(getattr(sizes, key) for _, sizes in plan.sets.sets))
        if key in plan.sets.swept or (len(values) == 1 and values != [getattr(ASSUMED, key)]):
            words += ["--set", f"{key}={','.join(_listed(each, 'x') for each in values)}"]
    return shlex.join(words)


def _listed(value: Any, between: str) -> str:
    entries = value if isinstance(value, list | tuple) else [value]
    return between.join(f"{each:.15g}" if isinstance(each, float) else str(each) for each in entries)
