"""The rows of table 4 with patterns. Our annotator reads each sentence of kbp37 afresh, for the fine types."""

from collections.abc import Collection
from pathlib import Path

import typer

from kbp.classifiers.ensemble import Ensemble
from kbp.classifiers.examples import NO_RELATION, Example, read_examples
from kbp.classifiers.folders import write_record
from kbp.classifiers.scores import by_length, score
from kbp.classifiers.tokens import BRACKETS
from kbp.pipeline.runner.reader import Reader, make_reader
from kbp.records import Argument, Passage
from kbp.settings import Settings
from kbp.slots import SLOTS
from training.data.labelled import Joined
from training.papers.results import Result, result_file


def pattern_label(example: Example, reader: Reader, labels: Collection[str]) -> str:
    """The label of the surest pattern that joins the row's two entities."""
    joined = Joined([BRACKETS.get(word, word) for word in example.token])
    extents = {"e1": joined.extent(example.subj_start, example.subj_end + 1)}
    extents["e2"] = joined.extent(example.obj_start, example.obj_end + 1)

    def role(argument: Argument) -> str:
        return next(
            (name for name, (start, end) in extents.items() if start < argument.end and argument.start < end), ""
        )

    mentions = reader.extract(reader.annotate(Passage(doc_id="", text=joined.text))).mentions
    found = (
        f"{slot.tacred}({role(m.filler if swapped else m.subject)},{role(m.subject if swapped else m.filler)})"
        for m in sorted(mentions, key=lambda mention: -mention.confidence)
        for slot, swapped in SLOTS.stated_by(m.relation, m.subject.type, m.filler.type)
    )
    return next((label for label in found if label in labels), NO_RELATION)


def main(kbp37: Path, lr: Path) -> None:
    reader, model = make_reader(Settings(lstm=False), None, None), Ensemble.load([lr])
    dev, test = (read_examples(kbp37 / f"{split}.json.gz") for split in ("dev", "test"))
    alone = [pattern_label(example, reader, model.labels) for example in dev + test]
    combined = [
        verdict.label if label == NO_RELATION else label
        for label, verdict in zip(alone, model.predict(dev + test), strict=True)
    ]
    for name, labels, members in ("patterns", alone, []), ("lr-patterns", combined, model.members):
        on_dev, on_test = labels[: len(dev)], labels[len(dev) :]
        result = Result(
            settings=[member.card.settings for member in members],
            dev=score(dev, on_dev),
            test=score(test, on_test),
            dev_by_length=dict(by_length(dev, on_dev)),
        )
        write_record(result_file(name), result)


if __name__ == "__main__":
    typer.run(main)
