"""A small corpus in plain sentences, with queries, and ways to run it."""

import os
import subprocess
import sys
from collections import defaultdict

from kbp.api import Corpus
from kbp.settings import Settings

DOCUMENTS = {
    "quill": "Mara Quill is an engineer. Mara Quill was born in Oslo. She is married to José Brandt.",
    "brandt": "José Brandt was born in Lisbon. José Brandt works for Halden Marine Corporation.",
    "halden": "Halden Marine Corporation is based in Bergen. It was founded by Peter Okafor in 1987.",
    "okafor": "Peter Okafor was born in Lagos. His wife, Helen Okafor, was born in Dublin.",
}
QUESTIONS = [
    ("Mara Quill", "quill", "per:spouse", "per:city_of_birth"),
    ("Halden Marine Corporation", "halden", "org:city_of_headquarters", None),
    ("Peter Okafor", "okafor", "per:spouse", "per:city_of_birth"),
]
FILLERS = ["José Brandt", "Bergen", "Helen Okafor", "Lisbon", "Dublin"]
KBP = [sys.executable, "-c", "from kbp.cli import main; main()"]


class World:
    def __init__(self, folder, documents=DOCUMENTS):
        self.folder = folder
        self.docs, self.cache, self.out, self.queries = (folder / name for name in ("docs", "cache", "out", "q.xml"))
        self.docs.mkdir(parents=True)
        for id, text in documents.items():
            self.write(id, text)
        self.ask(QUESTIONS)

    def write(self, id, text):
        (self.docs / f"{id}.txt").write_bytes(text.encode())

    def text(self, id):
        return (self.docs / f"{id}.txt").read_bytes().decode()

    def ask(self, questions):
        queries = (
            f'<query id="Q_{i}"><name>{name}</name><docid>{id}</docid>'
            f"<slot0>{first}</slot0><slot1>{second or ''}</slot1></query>"
            for i, (name, id, first, second) in enumerate(questions)
        )
        self.queries.write_text(f"<query_set>{''.join(queries)}</query_set>", "utf-8")

    def crowd(self, count):
        """Add documents that a run has to read."""
        for i in range(count):
            self.write(f"note{i}", f"Mara Quill spoke with Peter Okafor about {i + 2} ships.")
        return self

    def open(self, *, annotator=None, extractors=None, progress=None, **settings):
        """`self.work` then counts the passages annotated and extracted."""
        self.work = defaultdict(int)

        def count(task, done, total):
            if done == total and task in ("Annotating", "Extracting"):
                self.work[task] += total
            if progress:
                progress(task, done, total)

        settings = Settings(**{"cache": self.cache, "workers": 1} | settings)
        return Corpus(self.docs, settings=settings, annotator=annotator, extractors=extractors, progress=count)

    def run(self, **options):
        self.corpus = self.open(**options)
        return self.corpus.run(self.queries, self.out)

    def outputs(self):
        """Every file but run.json, which has timings."""
        files = (path for path in self.out.rglob("*") if path.is_file() and path.name != "run.json")
        return {path.relative_to(self.out).as_posix(): path.read_bytes() for path in files}

    def afresh(self, **options):
        """The outputs of a run with an empty cache."""
        twin = World.__new__(World)
        vars(twin).update(vars(self), cache=self.folder / os.urandom(4).hex(), out=self.folder / os.urandom(4).hex())
        twin.run(**options)
        return twin.outputs()

    def arguments(self, *more):
        return [*map(str, ["--corpus", self.docs, "--cache", self.cache, "--out", self.out, *more])]

    def start(self, *more, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        return subprocess.Popen([*KBP, "run", *self.arguments("--queries", self.queries, *more)], **options)


def fillers(run):
    return [answer.filler for answer in run.answers]
