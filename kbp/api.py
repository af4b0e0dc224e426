"""The Python interface, which the command line calls."""

import json
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from os import PathLike
from pathlib import Path

from kbp.cache import shipped_versions
from kbp.corpus.index import Index
from kbp.errors import InputError
from kbp.files import write_whole
from kbp.pipeline.annotate.analysis import Annotator
from kbp.pipeline.extract.extractor import Extractor
from kbp.pipeline.runner.library import Library
from kbp.pipeline.runner.reader import make_reader
from kbp.pipeline.runner.run import Run, run_queries, run_stage
from kbp.pipeline.runner.stage_files import stage_file, write_lines
from kbp.pipeline.runner.workers import Progress
from kbp.records import Query, RelationMention
from kbp.report import write_report
from kbp.report.contents import gather
from kbp.report.grades import Grader
from kbp.settings import Settings
from kbp.slots import SlotTable
from kbp.tac.queries import read_queries
from kbp.tac.submission import write_submission

StrPath = str | PathLike[str]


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
        self.library = Library(self.index, reader, progress)

    @property
    def slots(self) -> SlotTable:
        return self.library.reader.knowledge.slots

    @property
    def failures(self) -> list[InputError]:
        """The files and records that could not be read, and the documents that failed in the latest work."""
        failed = {id.split(":")[0]: cause for id, cause in self.library.workers.failures.items()}
        return [*self.index.failures, *(InputError(f"document {id}", cause) for id, cause in failed.items())]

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
        with write_whole(out / "run.json") as file:  # Opened first, so that a bad `out` is known at once.
            run = self.answer(query_set.queries)
            run.write_stages(out)
            write_submission(out / "submission.tsv", query_set, run.answers)
            grades = grader.grade(run.answers, out / "submission.tsv")
            write_report(out / "report.html", gather(run, grades, documents=len(self.index), failures=self.failures))
            json.dump(self._record(run), file, indent=2)
        return run

    def run_stage(self, stage: str, out: StrPath = "kbp-out", *, hop: int = 0, queries: StrPath | None = None) -> Path:
        """Run one stage from the files in `out`, and return the file that it wrote."""
        if queries:
            asked = read_queries(Path(queries), slots=self.slots).queries
            write_lines(Path(out), 0, "queries", (query.model_dump_json() for query in asked))
        run_stage(stage, Path(out), hop, self.library)
        return stage_file(Path(out), hop, stage)

    def extract(self) -> Iterator[RelationMention]:
        """Every relation mention in the corpus that passes the threshold."""
        return self.library.read(map(self.index.passage, self.index.passage_ids()))

    def _record(self, run: Run) -> dict[str, object]:
        reader = self.library.reader
        return {
            "kbp": version("kbp"),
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
            "seconds": {stage: round(seconds, 3) for stage, seconds in run.seconds.items()},
            "notes": run.notes,
            "failures": list(map(str, self.failures)),
        }
