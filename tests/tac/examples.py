"""The conformance cases, whose expected results are the output of NIST's tools, and small builders."""

from pathlib import Path

from hypothesis import HealthCheck, settings

from kbp.records import Answer
from kbp.tac.ids import hop1_id

DATA = Path(__file__).parent / "data"
seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)


def answer(query_id, slot, filler, start=0, *, confidence=0.9, type="PER"):
    return Answer(
        query_id=query_id,
        slot=slot,
        filler=filler,
        filler_type=type,
        filler_provenance=[("D", start, start + 5)],
        provenance=[("D", start, start + 50)],
        confidence=confidence,
    )


def child(parent, slot, filler, start=0):
    return answer(hop1_id(parent.query_id, parent.filler, parent.filler_provenance), slot, filler, start)
