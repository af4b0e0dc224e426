"""The official query ids, which are hashes of what a query asks."""

import hashlib
import json
from collections.abc import Sequence

from kbp.tac.spans import DocSpan, normal_form
from kbp.tac.tables import cell


def hop0_id(prefix: str, entry: DocSpan, slots: Sequence[str]) -> str:
    """The id of the query that asks one or two slots of the entity mentioned at a half-open span."""
    doc_id, start, end = entry
    language = doc_id[:3] if doc_id.startswith(("CMN", "SPA")) else "ENG"
    return f"{prefix}_{language}_{_digest(':'.join([doc_id, str(start), str(end - 1), *slots]), 10)}"


def hop1_id(parent_id: str, filler: str, filler_provenance: Sequence[DocSpan]) -> str:
    """The id of the query that a hop-0 answer gives rise to."""
    seed = json.dumps(f"{parent_id}:{cell(filler)}:{normal_form(filler_provenance)}", ensure_ascii=False)[1:-1]
    return f"{parent_id}_{_digest(seed, 12)}"


def handwritten_id(parts: Sequence[str]) -> str:
    """An id of the official shape for a query that comes without one."""
    return f"KBP_ENG_{_digest(':'.join(parts), 10)}"


def _digest(text: str, digits: int) -> str:
    return hashlib.md5(bytes(16) + text.encode(), usedforsecurity=False).hexdigest()[-digits:]
