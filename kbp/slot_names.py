"""The short names by which people ask for slots."""

from fnmatch import fnmatchcase

from kbp.errors import KbpError, suggestion
from kbp.slots import Slot, SlotTable

# Short names, and the slots that they stand for. Every slot also answers to its name without `per:`, `org:` or `gpe:`.
_SHORT = {
    "born": "per:*_of_birth",
    "birthplace": "per:[cs]*_of_birth",
    "birthday": "per:date_of_birth",
    "died": "per:*_of_death",
    "residence lives": "per:*_of_residence",
    "employer": "per:employee_or_member_of",
    "job": "per:title",
    "school education": "per:schools_attended",
    "nationality": "per:origin",
    "wife husband": "per:spouse",
    "child": "per:children",
    "parent": "*:parents",
    "sibling": "per:siblings",
    "family": "per:spouse per:children per:parents per:siblings per:other_family",
    "leads": "per:top_member_employee_of",
    "alias": "*:alternate_names",
    "founded": "org:date_founded *:organizations_founded",
    "founder": "org:founded_by",
    "dissolved": "org:date_dissolved",
    "headquarters": "org:*_of_headquarters gpe:headquarters_in_*",
    "leaders": "org:top_members_employees",
    "employees": "*:employees_or_members",
    "size": "org:number_of_employees_members",
    "affiliation": "org:political_religious_affiliation",
    "births": "gpe:births_in_*",
    "deaths": "gpe:deaths_in_*",
    "residents": "gpe:residents_of_*",
}


def short_names(slot: Slot) -> list[str]:
    """Besides the slot's name without its prefix."""
    fitting = (names for names, globs in _SHORT.items() if any(fnmatchcase(slot.name, glob) for glob in globs.split()))
    return " ".join(fitting).split()


def slots_named(word: str, table: SlotTable) -> list[Slot]:
    """The slots, of any type of entity, that a full or a short name stands for."""
    named: dict[str, list[Slot]] = {}
    for slot in table:
        for name in {slot.name, slot.name.partition(":")[2], *short_names(slot)}:
            named.setdefault(name, []).append(slot)
    name = "_".join(word.lower().replace("-", " ").split())
    if name not in named:
        raise KbpError(f"unknown slot {word!r}.{suggestion(name, named)} `kbp slots` lists them all.")
    return named[name]
