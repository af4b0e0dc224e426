"""A whole run: both hops through all the stages, remembered in the cache and written to a folder."""

import json
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from kbp.cache import Cache, digest, pack, shipped_versions
from kbp.pipeline.expand import answer
from kbp.pipeline.runner.library import Annotations, Library
from kbp.pipeline.runner.stage_checks import Checker
from kbp.pipeline.runner.stage_files import FILES, read_records, write_lines
from kbp.pipeline.runner.stages import STAGES, Hop
from kbp.records import AnnotatedDocument, Answer, Query
from kbp.slots import SlotTable
from kbp.tac.queries import dead_end

_STORED = [stage for stage in STAGES if stage != "annotate"]


@dataclass
class Run:
    hops: list[Hop]
    slots: SlotTable
    failures: dict[str, str] = field(default_factory=dict)  # Why a passage could not be read, by its id.
    seconds: Counter[str] = field(default_factory=Counter)  # By stage.

    @cached_property
    def answers(self) -> list[Answer]:
        """The submission's lines: hop 0, then hop 1."""
        return [answer(fact, self.slots) for hop in self.hops for fact in hop.facts if not fact.dropped]

    @property
    def notes(self) -> list[str]:
        """Misplaced entry points, second slots that no filler can have, and searches that hit the cap."""
        hits = [hit for hop in self.hops for hit in hop.hits]
        notes = [f"query {hit.query.id}: {hit.note}" for hit in hits if hit.note and not hit.query.hop]
        notes += filter(None, (dead_end(hit.query, self.slots) for hit in hits))
        capped = Counter({hit.query.name: hit.total for hit in hits if hit.total > len(hit.passages)})
        if capped:
            largest = ", ".join(f"{name} ({total:,})" for name, total in capped.most_common(5))
            notes.append(f"names in more passages than --max-passages lets be read: {len(capped)}, led by {largest}")
        return list(dict.fromkeys(notes))

    def write_stages(self, out: Path) -> None:
        for number, hop in enumerate(self.hops):
            for stage in FILES:
                write_lines(out, number, stage, _lines(hop, stage))


def run_queries(queries: Sequence[Query], library: Library) -> Run:
    run = Run([], library.reader.knowledge.slots)
    library.workers.failures.clear()
    for _ in range(2):
        run.hops.append(_run_hop(list(queries), library, run.seconds))
        queries = run.hops[-1].next_queries
    run.failures = dict(library.workers.failures)
    return run


def _run_hop(queries: list[Query], library: Library, seconds: Counter[str]) -> Hop:
    reader = library.reader
    hop = Hop(queries, Annotations(library.cache, {}))
    versions = (*shipped_versions().values(), reader.annotation_version, reader.extraction_version)
    corpora = library.index.fingerprint + (library.extra.index.fingerprint if library.extra else "")
    key = digest(*versions, reader.settings.version, corpora, *_lines(hop, "queries"))
    if key in library.cache:
        return _restore(hop, key, library.cache)
    for name, stage in STAGES.items():
        start = time.perf_counter()
        stage(hop, library)
        seconds.update({name: time.perf_counter() - start})
    if not library.workers.failures:
        _store(hop, key, library.cache)
    return hop


def _store(hop: Hop, key: bytes, cache: Cache) -> None:
    """Under the hop's own key go the keys of its annotations, which are in the cache already."""
    values = {key: json.dumps({id: key.hex() for id, key in hop.docs.cache_keys.items()})}
    values |= {key + stage.encode(): "\n".join(_lines(hop, stage)) for stage in _STORED}
    cache.store([(key, pack(value.encode())) for key, value in values.items()])


def _restore(hop: Hop, key: bytes, cache: Cache) -> Hop:
    hop.docs.cache_keys.update({id: bytes.fromhex(key) for id, key in json.loads(cache[key]).items()})
    for stage in _STORED:
        name, type = FILES[stage]
        setattr(hop, name, list(map(type.model_validate_json, cache[key + stage.encode()].splitlines())))
    return hop


def _lines(hop: Hop, stage: str) -> Iterable[str]:
    if stage == "annotate":
        return (hop.docs.json(id).decode() for id in hop.docs)
    return (record.model_dump_json() for record in getattr(hop, FILES[stage][0]))


def run_stage(stage: str, out: Path, number: int, library: Library) -> None:
    """Run one stage of one hop from the files of the stages before it, and write its own."""
    hop = Hop([], Annotations(library.cache, {}))
    earlier = list(FILES)[: list(FILES).index(stage)]
    check = Checker(library.reader.knowledge.slots, library.passage_ids(), hop.docs if "annotate" in earlier else None)
    if "annotate" in earlier:  # First, since the other records point into it.
        earlier.remove("annotate")
        for doc in read_records(out, number, "annotate", AnnotatedDocument, check):
            line = doc.model_dump_json()
            key = hop.docs.cache_keys[doc.passage.id] = digest(line)
            if key not in library.cache:
                library.cache.store([(key, pack(line.encode()))])
    for source in earlier:
        name, type = FILES[source]
        setattr(hop, name, list(read_records(out, number, source, type, check)))
    library.workers.failures.clear()
    STAGES[stage](hop, library)
    write_lines(out, number, stage, _lines(hop, stage))
    if stage == "expand" and number == 0:
        write_lines(out, 1, "queries", _lines(hop, stage))
