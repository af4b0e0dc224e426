"""The slot table, which drives the candidates, the inverses, the constraints, the scorer and the help text.

Extractors predict *relations*, in one direction and with no regard to the kind of place: `born_in`. A slot is a
relation read forwards or in reverse between two types: `per:city_of_birth`, `gpe:births_in_country`.
"""

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, cast

from kbp.errors import KbpError, suggestion
from kbp.records import EntityType, Type
from kbp.resources import RESOURCES

Direction = Literal["forward", "reverse", "both"]

FAMILY = frozenset({"parent", "sibling", "spouse"})
# Relations that can imply or contradict each other.
_ENTANGLED = [
    FAMILY | {"other_family"},
    {"born_on", "died_on"},
    {"founded_on", "dissolved_on"},
    {"employee", "top_member", "founded_by"},
]


@dataclass(frozen=True)
class Slot:
    name: str
    relation: str
    subject_types: frozenset[Type]
    filler_types: frozenset[Type]
    direction: Direction = "forward"
    single: bool = False
    string: bool = False  # The filler is a TAC STRING, not an entity.
    tacred: str | None = None  # The TACRED label with the same subject and filler.
    definition: str = ""
    example: str = ""  # A sentence with the [subject] and the {filler} marked.

    @property
    def subject_type(self) -> EntityType:
        return cast(EntityType, self.name.partition(":")[0].upper())

    @property
    def needs(self) -> set[str]:
        """The relations that must be extracted to fill this slot."""
        return {self.relation}.union(*(group for group in _ENTANGLED if self.relation in group))

    def filler_type(self, type: Type) -> EntityType | Literal["STRING"]:
        """The submission's type for a filler of this fine type."""
        return "STRING" if self.string else type.entity_type or "STRING"


class SlotTable:
    def __init__(self, slots: Iterable[Slot]) -> None:
        self._slots = {slot.name: slot for slot in slots}
        self._stated: dict[tuple[str, Type, Type], list[tuple[Slot, bool]]] = defaultdict(list)
        for slot in self:
            for subject in slot.subject_types:
                for filler in slot.filler_types:
                    if slot.direction != "reverse":
                        self._stated[slot.relation, subject, filler].append((slot, False))
                    if slot.direction != "forward":
                        self._stated[slot.relation, filler, subject].append((slot, True))
        self._relations: dict[tuple[Type, Type], list[str]] = defaultdict(list)
        for relation, subject, filler in sorted(self._stated):
            self._relations[subject, filler].append(relation)
            if filler is Type.CITY and relation in ("born_in", "died_in", "lives_in", "headquarters"):
                self._relations[subject, Type.LOCATION].append(relation)
        self.relations = sorted({slot.relation for slot in self})

    def __iter__(self) -> Iterator[Slot]:
        return iter(self._slots.values())

    def __contains__(self, name: str) -> bool:
        return name in self._slots

    def __getitem__(self, name: str) -> Slot:
        if name not in self._slots:
            hint = "`kbp slots` lists them all, and --knowledge adds your own."
            raise KbpError(f"unknown slot {name!r}.{suggestion(name, self._slots)} {hint}")
        return self._slots[name]

    def relations_between(self, subject: Type, filler: Type) -> list[str]:
        """The relations that can hold from one type to the other."""
        return self._relations.get((subject, filler), [])

    def stated_by(self, relation: str, subject: Type, filler: Type) -> list[tuple[Slot, bool]]:
        """The slots that a relation fills, each with whether it swaps the two arguments."""
        return self._stated.get((relation, subject, filler), [])

    def inverse(self, slot: Slot, filler: EntityType) -> Slot | None:
        """The slot that states the same fact from the side of a filler of this type."""
        opposite = {"forward": "reverse", "reverse": "forward", "both": "both"}[slot.direction]
        for other in self:
            if (
                not slot.string
                and (other.relation, other.direction, other.subject_type) == (slot.relation, opposite, filler)
                and other.subject_types & slot.filler_types
                and other.filler_types & slot.subject_types
            ):
                return other
        return None


def _read_table() -> Iterator[Slot]:
    lines = (RESOURCES / "slots.tsv").read_text("utf-8").splitlines()
    for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        yield Slot(
            name=row["name"],
            relation=row["relation"],
            subject_types=frozenset(map(Type, row["subject_types"].split())),
            filler_types=frozenset(map(Type, row["filler_types"].split())),
            direction=cast(Direction, row["direction"]),
            single=row["values"] == "single",
            string=row["filler"] == "string",
            tacred=None if row["tacred"] == "-" else row["tacred"],
            definition=row["definition"],
            example=row["example"],
        )


SLOTS = SlotTable(_read_table())
