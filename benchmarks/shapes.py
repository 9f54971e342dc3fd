"""Pairs of every shape against Qhull, and what their queries cost. Usage: python benchmarks/shapes.py [PAIRS]"""

import sys
import time
from pathlib import Path
from statistics import median

sys.path.append(str(Path(__file__).parents[1] / "tests" / "geometry"))

from pairs_of_shapes import error_mm, meeting_pair, true_gap
from report import Report, in_parallel

from turmbau.base.tolerances import BEARING_GAP_MM
from turmbau.geometry.contacts import find_contacts
from turmbau.geometry.orientation import tilted
from turmbau.geometry.posing import solids_of
from turmbau.geometry.separation import separate

GAPS_MM = (0, 1e-9, -1e-6, 1e-5, -0.01, 0.01, -0.4, 1.5, -8)


def try_pair(seed: int) -> tuple[bool, bool, float]:
    """Whether its gap is wrong, whether it lacks a contact, and the seconds that its contacts took."""
    pair = meeting_pair(seed, GAPS_MM[seed % len(GAPS_MM)])
    solids = solids_of(pair)
    apart = separate(solids[[0]], solids[[1]])
    gap_mm, true_mm = apart.widest[0], true_gap(*pair)
    may_be_less = all(piece.is_sharp_box for piece in pair) and gap_mm >= 0
    is_wrong = gap_mm > true_mm + error_mm(*pair) or (gap_mm < true_mm - error_mm(*pair) and not may_be_less)
    bears = abs(gap_mm) < BEARING_GAP_MM and (tilted(solids).any() or not apart.grazes(BEARING_GAP_MM)[0])
    began = time.process_time()
    contacts = find_contacts(solids)
    return bool(is_wrong), bool(bears and not contacts), time.process_time() - began


def main(pairs: int = 1200) -> int:
    report = Report(f"{pairs} pairs of all shapes, most of them flush, parallel or coaxial")
    wrong, lacking, seconds = zip(*in_parallel(try_pair, range(pairs)), strict=True)
    report.figure("gaps and depths that differ from Qhull's", str(sum(wrong)), "none", not any(wrong))
    report.figure("pairs that meet and have no contact", str(sum(lacking)), "none", not any(lacking))
    report.figure("a pair's contacts, in the median", f"{1000 * median(seconds):.1f} ms")
    return report.exit_code


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:2])))
