"""Our own model-labelled stories. training/stories/README.md gives their format."""

import re
from collections.abc import Iterator
from pathlib import Path

from kbp.records import Type
from kbp.slots import SLOTS
from training.data.labelled import Labelled, Marked, Stated

FOLDER = Path(__file__).parent.parent / "stories"
_TYPES = dict(zip("POCSGLATDNURIKHM", Type, strict=True))
_MENTION = re.compile(r"\[([^\[\]|]+)\|([A-Za-z]\d+(?:,[A-Za-z]\d+)*)\]")


def read_stories() -> Iterator[Labelled]:
    for path in sorted(FOLDER.glob("*.txt")):
        for story in re.split(r"(?m)^#.*\n", path.read_text("utf-8"))[1:]:
            yield parse_story(story)


def parse_story(story: str) -> Labelled:
    """A sentence whose markup is malformed is left out, with its relations."""
    labelled = Labelled("stories", "", [], types=frozenset(Type), relations=frozenset(SLOTS.relations), exhaustive=True)
    for sentence, relations in re.findall(r"(?m)^([^>\n].*)(?:\n>(.*))?", story):
        plain = _MENTION.sub(r"\1", sentence)
        if "|" in plain:
            continue
        start = len(labelled.text)
        for match in _MENTION.finditer(sentence):
            offset = start + len(_MENTION.sub(r"\1", sentence[: match.start()]))
            for id in match[2].split(","):
                if type := _TYPES.get(id[0].upper()):
                    marked = Marked(offset, offset + len(match[1]), id.upper(), frozenset({type}), id[0].islower())
                    labelled.mentions.append(marked)
        labelled.text += plain + (" " if plain.rstrip("\"'”)")[-1:] in ".!?" else "\n\n")
        for subject, relation, fillers in re.findall(r"(\w+) (\w+) ([\w ]+)", relations):
            if relation in SLOTS.relations:
                within = ((start, len(labelled.text)),)
                labelled.facts += [Stated(subject.upper(), relation, id.upper(), within) for id in fillers.split()]
    return labelled
