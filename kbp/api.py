"""The Python interface, which the command line calls."""

import datetime
import json
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from importlib.metadata import version
from itertools import product
from os import PathLike
from pathlib import Path

from kbp.cache import shipped_versions
from kbp.corpus.index import Index
from kbp.errors import InputError, KbpError
from kbp.files import write_whole
from kbp.graph import KnowledgeGraph
from kbp.graph.entity_table import link_entities, read_entity_table
from kbp.graph.exports import export
from kbp.knowledge import load_knowledge
from kbp.pipeline.annotate.analysis import Annotator
from kbp.pipeline.extract.extractor import Extractor
from kbp.pipeline.runner.ask import Reply, ask
from kbp.pipeline.runner.build import build
from kbp.pipeline.runner.extra import Extra
from kbp.pipeline.runner.library import Library
from kbp.pipeline.runner.reader import make_reader
from kbp.pipeline.runner.run import Run, run_queries, run_stage
from kbp.pipeline.runner.stage_files import FILES, stage_file, write_lines
from kbp.pipeline.runner.stages import STAGES
from kbp.pipeline.runner.text import read_facts
from kbp.pipeline.runner.workers import Progress
from kbp.records import Answer, Query, RelationMention
from kbp.report import write_report
from kbp.report.contents import gather
from kbp.report.from_kb import gather_from_kb, read_quotations
from kbp.report.grades import Grader
from kbp.settings import Settings
from kbp.slot_names import slots_named
from kbp.slots import SlotTable
from kbp.statements import Statement
from kbp.tac.kb import read_kb
from kbp.tac.kb_answers import answer_queries
from kbp.tac.queries import read_queries
from kbp.tac.submission import write_submission

StrPath = str | PathLike[str]


def facts(
    text: str,
    *,
    date: datetime.date | None = None,
    settings: Settings | None = None,
    annotator: Annotator | None = None,
    extractors: Sequence[Extractor] | None = None,
) -> list[Statement]:
    """Every fact that a text states, with no file written. `date` anchors expressions such as "on Monday"."""
    return read_facts(text, date, make_reader(settings or Settings(), annotator, extractors))


def run_from_kb(
    kb: StrPath,
    queries: StrPath,
    out: StrPath = "kbp-out",
    *,
    settings: Settings | None = None,
    key: StrPath | None = None,
    assessments: StrPath | None = None,
) -> list[Answer]:
    """Answer a TAC query file from a Cold Start knowledge base, or its folder, and write the run's files in `out`.

    Of the settings, `knowledge` applies, and `min_confidence` if it was given.
    """
    settings, path, out = settings or Settings(), Path(kb), Path(out)
    if path.suffix in (".jsonl", ".csv", ".graphml", ".ttl"):
        raise InputError(path, "queries are answered from TAC's format, which `kbp build` writes as kb.tsv")
    path, knowledge = path / "kb.tsv" if path.is_dir() else path, load_knowledge(settings.knowledge)
    query_set = read_queries(Path(queries), slots=knowledge.slots)
    grader = Grader(query_set, key=key, assessments=assessments)
    with _recording(out / "run.json") as record:
        base, jsonl = read_kb(path, knowledge.slots), path.with_suffix(".jsonl")
        quotations = read_quotations(jsonl) if jsonl.exists() else {}
        least = settings.min_confidence if "min_confidence" in settings.model_fields_set else 0
        base = replace(base, assertions=[a for a in base.assertions if a.confidence >= least or not a.is_slot])
        answers = answer_queries(base, query_set.queries)
        for hop, stage in product((0, 1), FILES):  # `kbp explain` would take an earlier run's for this one's.
            stage_file(out, hop, stage).unlink(missing_ok=True)
        write_submission(out / "submission.tsv", query_set, answers, base.run_id, keep_span_order=True)
        grades = grader.grade(answers, out / "submission.tsv")
        write_report(out / "report.html", gather_from_kb(base, quotations, query_set.queries, answers, grades))
        record |= {
            "queries": str(queries),
            "kb": {"path": str(path), "run_id": base.run_id},
            "settings": {"knowledge": list(map(str, settings.knowledge)), "min_confidence": least},
            "versions": {"knowledge": knowledge.version},
        }
    return answers


@contextmanager
def _recording(path: Path) -> Iterator[dict[str, object]]:
    """The record of some work, written when that is done. The file is opened first, so a bad path is known at once."""
    start, record = time.perf_counter(), dict[str, object](kbp=version("kbp"))
    with write_whole(path) as file:
        yield record
        file.write(json.dumps(record | {"total_seconds": round(time.perf_counter() - start, 3)}, indent=2) + "\n")


class Corpus:
    """Files and folders of documents, indexed on opening and read only as far as questions require."""

    def __init__(
        self,
        paths: StrPath | Sequence[StrPath],
        *,
        settings: Settings | None = None,
        annotator: Annotator | None = None,
        extractors: Sequence[Extractor] | None = None,
        progress: Progress = lambda task, done, total: None,
    ) -> None:
        self.paths = [Path(paths)] if isinstance(paths, str | PathLike) else [Path(path) for path in paths]
        self.settings = settings or Settings()
        reader = make_reader(self.settings, annotator, extractors)
        self.index = Index.open(
            self.paths,
            self.settings.cache,
            encoding=self.settings.encoding,
            progress=lambda count: progress("Indexing", count, None),
        )
        self.library = Library(self.index, reader, progress, Extra.open(self.settings, progress))

    @property
    def slots(self) -> SlotTable:
        return self.library.reader.knowledge.slots

    @property
    def failures(self) -> list[InputError]:
        """The files and records that could not be read, and the documents that failed in the latest work."""
        failed = {id.split(":")[0]: cause for id, cause in self.library.workers.failures.items()}
        return [
            *self.index.failures,
            *(self.library.extra.index.failures if self.library.extra else ()),
            *(InputError(f"document {id}", cause) for id, cause in failed.items()),
        ]

    def ask(self, name: str, slot: str | None = None, next_slot: str | None = None) -> Reply:
        """One slot, by its full or short name, of each entity of this name; with no slot, all of them.

        `next_slot` is then asked of each answer.
        """
        if not isinstance(name, str) or not any(map(str.isalnum, name)):
            raise KbpError(f"{name!r} is not a name")
        slots = slots_named(slot, self.slots) if slot else list(self.slots)
        next_slots = slots_named(next_slot, self.slots) if next_slot else []
        fillers = {first.filler_type(type) for first in slots for type in first.filler_types}
        if next_slots and fillers.isdisjoint(second.subject_type for second in next_slots):
            raise KbpError(
                f"an answer to {slot} can have no {next_slot}. A second slot is asked of the first's answers."
            )
        return ask(" ".join(name.split()), slots, next_slots, self.library)

    def build(self, out: StrPath | None = None, *, entities: StrPath | None = None) -> KnowledgeGraph:
        """The whole knowledge base, linked to a table of `entities`, and written to `out` in five formats."""
        known = read_entity_table(Path(entities)) if entities else []
        with _recording(Path(out) / "build.json") if out else nullcontext(dict[str, object]()) as record:
            kb = build(self.library)
            link_entities(kb, known)
            if out:
                export(kb, Path(out))
                record |= self._record(kb.notes)
        return kb

    def answer(self, queries: Sequence[Query]) -> Run:
        return run_queries(queries, self.library)

    def run(
        self,
        queries: StrPath,
        out: StrPath = "kbp-out",
        *,
        key: StrPath | None = None,
        assessments: StrPath | None = None,
    ) -> Run:
        """Answer a TAC query file, and write `submission.tsv`, `report.html`, `stages/` and `run.json` in `out`.

        The report has the scores against `key` or `assessments`.
        """
        query_set, out = read_queries(Path(queries), slots=self.slots), Path(out)
        grader = Grader(query_set, key=key, assessments=assessments)
        with _recording(out / "run.json") as record:
            run = self.answer(query_set.queries)
            run.write_stages(out)
            write_submission(out / "submission.tsv", query_set, run.answers)
            grades = grader.grade(run.answers, out / "submission.tsv")
            write_report(out / "report.html", gather(run, grades, documents=len(self.index), failures=self.failures))
            seconds = {stage: round(seconds, 3) for stage, seconds in run.seconds.items()}
            record |= {"queries": str(queries), **self._record(run.notes), "seconds": seconds}
        return run

    def run_stage(self, stage: str, out: StrPath = "kbp-out", *, hop: int = 0, queries: StrPath | None = None) -> Path:
        """Run one stage from the files in `out`, and return the file that it wrote."""
        if stage not in STAGES:
            raise KbpError(f"there is no stage {stage!r}. The stages are {', '.join(STAGES)}.")
        if queries:
            asked = read_queries(Path(queries), slots=self.slots).queries
            write_lines(Path(out), 0, "queries", (query.model_dump_json() for query in asked))
        run_stage(stage, Path(out), hop, self.library)
        return stage_file(Path(out), hop, stage)

    def extract(self) -> Iterator[RelationMention]:
        """Every relation mention in the corpus that passes the threshold."""
        return self.library.read(map(self.index.passage, self.index.passage_ids()))

    def _record(self, notes: list[str]) -> dict[str, object]:
        reader = self.library.reader
        return {
            "settings": self.settings.model_dump(mode="json"),
            "corpus": {
                "paths": list(map(str, self.paths)),
                "documents": len(self.index),
                "hash": self.index.fingerprint,
            },
            "versions": {
                **shipped_versions(),
                "annotator": reader.annotator.version,
                "extractors": [extractor.version for extractor in reader.extractors],
                "knowledge": reader.knowledge.version,
            },
            "notes": notes,
            "failures": list(map(str, self.failures)),
        }
