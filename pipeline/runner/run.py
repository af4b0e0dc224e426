"""A whole run: both hops through all the stages, remembered in the cache and written to a folder."""

import json
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kbp.cache import digest, pack, shipped_versions
from kbp.pipeline.expand import answer
from kbp.pipeline.runner.library import Annotations, Library
from kbp.pipeline.runner.stage_files import FILES, read_records, write_lines
from kbp.pipeline.runner.stages import STAGES, Hop
from kbp.records import AnnotatedDocument, Answer, Query
from kbp.slots import SlotTable


@dataclass
class Run:
    hops: list[Hop]
    slots: SlotTable
    failures: dict[str, str] = field(default_factory=dict)  # Why a passage could not be read, by its id.
    seconds: Counter[str] = field(default_factory=Counter)  # By stage.

    @property
    def answers(self) -> list[Answer]:
        """The submission's lines: hop 0, then hop 1."""
        return [answer(fact, self.slots) for hop in self.hops for fact in hop.facts if not fact.dropped]

    @property
    def notes(self) -> list[str]:
        """Entry points that were not where their queries said, and searches that hit the cap."""
        hits = [hit for hop in self.hops for hit in hop.hits]
        notes = [f"query {hit.query.id}: {hit.note}" for hit in hits if hit.note and not hit.query.hop]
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
    key = digest(*versions, reader.settings.version, library.index.fingerprint, *_lines(hop, "queries"))
    if key in library.cache:
        return _restore(hop, json.loads(library.cache[key]))
    for name, stage in STAGES.items():
        start = time.perf_counter()
        stage(hop, library)
        seconds.update({name: time.perf_counter() - start})
    if not library.workers.failures:
        stored: dict[str, object] = {stage: list(_lines(hop, stage)) for stage in STAGES if stage != "annotate"}
        stored["annotate"] = {id: key.hex() for id, key in hop.docs.cache_keys.items()}
        library.cache.store([(key, pack(json.dumps(stored).encode()))])
    return hop


def _restore(hop: Hop, stored: dict[str, dict[str, str]]) -> Hop:
    hop.docs.cache_keys.update({id: bytes.fromhex(key) for id, key in stored.pop("annotate").items()})
    for stage, lines in stored.items():
        name, type = FILES[stage]
        setattr(hop, name, list(map(type.model_validate_json, lines)))
    return hop


def _lines(hop: Hop, stage: str) -> Iterable[str]:
    if stage == "annotate":
        return (hop.docs.json(id).decode() for id in hop.docs)
    return (record.model_dump_json() for record in getattr(hop, FILES[stage][0]))


def run_stage(stage: str, out: Path, number: int, library: Library) -> None:
    """Run one stage of one hop from the files of the stages before it, and write its own."""
    hop = Hop([], Annotations(library.cache, {}))
    for earlier in list(FILES)[: list(FILES).index(stage)]:
        name, type = FILES[earlier]
        if earlier != "annotate":
            setattr(hop, name, list(read_records(out, number, earlier, type)))
            continue
        for doc in read_records(out, number, earlier, AnnotatedDocument):
            line = doc.model_dump_json()
            hop.docs.cache_keys[doc.passage.id] = digest(line)
            library.cache.store([(digest(line), pack(line.encode()))])
    STAGES[stage](hop, library)
    write_lines(out, number, stage, _lines(hop, stage))
    if stage == "expand" and number == 0:
        write_lines(out, 1, "queries", _lines(hop, stage))
