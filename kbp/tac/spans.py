"""Provenance: half-open spans inside the program, `docid:start-end` with an inclusive end in TAC's files."""

import re
from collections.abc import Sequence

DocSpan = tuple[str, int, int]

MAX_SPANS = 4
MAX_SPAN_LENGTH = 150

_SPAN = re.compile(r"([^:,]+):([0-9]{1,18})-([0-9]{1,18})")


def parse_spans(text: str) -> list[DocSpan]:
    """The spans of a provenance column, as written. Raises ValueError with the cause."""
    spans = []
    for part in text.split(","):
        match = _SPAN.fullmatch(part)
        if not match:
            raise ValueError(f"{part!r} is not a span of the form docid:start-end")
        start, last = int(match[2]), int(match[3])
        if last < start:
            raise ValueError(f"the span {part!r} ends before it starts")
        spans.append((match[1], start, last + 1))
    return spans


def format_spans(spans: Sequence[DocSpan]) -> str:
    return ",".join(f"{doc_id}:{start}-{end - 1}" for doc_id, start, end in spans)


def normal_form(spans: Sequence[DocSpan]) -> str:
    """The provenance as NIST's tools match and hash it. They do sort the ends as text."""
    if len(spans) == 1:  # By far the commonest case, and the scorer's inner loop.
        doc_id, start, end = spans[0]
        return f"{doc_id}:{start}-{min(end, start + MAX_SPAN_LENGTH) - 1}"
    cut = [(doc_id, start, min(end, start + MAX_SPAN_LENGTH)) for doc_id, start, end in spans[:MAX_SPANS]]
    return format_spans(sorted(cut, key=lambda span: (span[0], span[1], str(span[2] - 1))))
