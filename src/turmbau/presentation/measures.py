"""The words beside a ghost."""

from turmbau.base.language import marked, tr, with_decimal_mark
from turmbau.geometry.measures import Line, Measures

_LINES: dict[Line, str] = {
    "face": marked("face to face"),
    "edge": marked("edge"),
    "centre": marked("centre"),
    "grid": marked("grid"),
}


def _tenths(value: float) -> str:
    return with_decimal_mark(f"{round(value, 1) + 0.0:.1f}".removesuffix(".0"))


def measure_lines(measures: Measures) -> list[str]:
    lines = [tr("Height {mm} mm", mm=_tenths(measures.height_mm))]
    if measures.heading_deg is not None:
        lines[0] += " · " + tr("Angle {degrees}°", degrees=_tenths(measures.heading_deg))
        if round(measures.tilt_deg):
            lines.append(tr("Tilted by {degrees}°", degrees=_tenths(measures.tilt_deg)))
    if measures.offset_mm:
        along, across = map(_tenths, measures.offset_mm)
        lines.append(tr("Offset {along} mm along, {across} across", along=along, across=across))
    if round(measures.overhang_mm or 0, 1):
        lines.append(tr("Overhang {mm} mm", mm=_tenths(measures.overhang_mm or 0)))
    if (past_mm := measures.past_edge_mm) is not None:
        text = marked("{mm} mm past the table’s edge") if past_mm >= 0 else marked("{mm} mm short of the table’s edge")
        lines.append(tr(text, mm=_tenths(abs(past_mm))))
    if snapped := [tr(text) for line, text in _LINES.items() if line in measures.lines]:
        lines.append(tr("Snapped: {lines}", lines=", ".join(snapped)))
    return lines
