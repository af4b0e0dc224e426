"""Patterns, word lists and slots, from the shipped file and from the user's. docs/patterns.md gives the format."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kbp.errors import InputError, KbpError, suggestion
from kbp.files import read_text
from kbp.patterns import Pattern, compile_pattern, expand_macros, translate
from kbp.records import Type
from kbp.resources import RESOURCES
from kbp.slots import SLOTS, Slot, SlotTable

_SUBJECTS = {"per": {Type.PERSON}, "org": {Type.ORGANIZATION}, "gpe": {Type.CITY, Type.STATE, Type.COUNTRY}}
_DEFAULT_CONFIDENCE = 0.9
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")  # As in the tokens that patterns match.


@dataclass
class Knowledge:
    slots: SlotTable = SLOTS
    patterns: list[Pattern] = field(default_factory=list)
    words: dict[Type, list[str]] = field(default_factory=dict)
    version: str = ""
    _macros: dict[str, str] = field(default_factory=dict)
    _section: tuple[str, bool] | None = None  # The relation of the patterns being read, and whether they reverse it.

    def read(self, path: Path) -> None:
        text = read_text(path)
        self.version = hashlib.sha256((self.version + text).encode()).hexdigest()
        self._section = None
        for number, line in enumerate(text.split("\n"), 1):
            try:
                content = unicodedata.normalize("NFC", re.sub(r"(^|\s)#.*", "", line)).translate(_STRAIGHT)
                self._read_line(" ".join(content.split()), (path, number))
            except (ValueError, KbpError) as error:
                raise InputError(path, str(error), number) from error

    def _read_line(self, line: str, origin: tuple[Path, int]) -> None:
        if match := re.fullmatch(r"\[ ?(\S+) ?\]", line):
            name = match[1].lower()
            slot = None if name in self.slots.relations else self.slots[name]
            self._section = (slot.relation, slot.direction == "reverse") if slot else (name, False)
        elif match := re.fullmatch(r"(\$[a-z_]+) ?= ?(.+)", line):
            self._macros[match[1]] = expand_macros(match[2], self._macros)
            translate(self._macros[match[1]].split())  # So that a mistake is reported on this line.
        elif match := re.fullmatch(r"(?i)words (\w+) ?: ?(.*)", line):
            self.words.setdefault(_type(match[1]), []).extend(re.findall(r"[^,; ][^,;]*", match[2]))
        elif line.lower().startswith("words ") and "SUBJ" not in line:
            raise ValueError("write a word list as `words TITLE: luthier, head gardener`")
        elif line.lower().startswith("slot ") and "SUBJ" not in line:
            self._add_slot(line)
        elif line:
            self._add_pattern(line, origin)

    def _add_slot(self, line: str) -> None:
        match = re.fullmatch(r"(?ai)slot ((per|org|gpe):\w+) (single |list )?(\w+(?: \w+)*)(?: ?: ?(.*))?", line)
        if not match:
            raise ValueError("write a slot as `slot org:acquired list ORGANIZATION: A company that it bought`")
        name = match[1].lower()
        if name in self.slots:
            raise ValueError(f"the slot {name} already exists")
        fillers = frozenset(map(_type, match[4].split()))
        slot = Slot(
            name=name,
            relation=name,
            subject_types=frozenset(_SUBJECTS[name[:3]]),
            filler_types=fillers,
            single=(match[3] or "").lower() == "single ",
            string=not all(type.entity_type for type in fillers),
            definition=match[5] or "",
        )
        self.slots = SlotTable([*self.slots, slot])
        self._section = (slot.relation, False)

    def _add_pattern(self, line: str, origin: tuple[Path, int]) -> None:
        if self._section is None:
            raise ValueError("a pattern must follow a `[slot]` heading, such as [per:spouse]")
        confidence, source = _DEFAULT_CONFIDENCE, line
        if match := re.fullmatch(r"([-+]?(?:\d*[.,])?\d+)(%?) (.*)", line):
            confidence, source = float(match[1].replace(",", ".")) / (100 if match[2] else 1), match[3]
        if not 0 < confidence <= 1:
            raise ValueError(f"the confidence {confidence} is not above 0 and at most 1")
        relation, swapped = self._section
        self.patterns.append(
            compile_pattern(source, relation, confidence, self._macros, swapped=swapped, origin=origin)
        )


def load_knowledge(paths: Sequence[Path] = ()) -> Knowledge:
    knowledge = Knowledge()
    for path in (RESOURCES / "patterns.txt", *paths):
        knowledge.read(path)
    return knowledge


def _type(name: str) -> Type:
    if name.upper() not in Type.__members__:
        raise ValueError(f"{name} is not a type.{suggestion(name.upper(), Type)} The types are {', '.join(Type)}.")
    return Type(name.upper())
