"""The short names by which people ask for slots."""

from collections import defaultdict
from fnmatch import fnmatchcase

from kbp.errors import KbpError, suggestion
from kbp.slots import Slot, SlotTable

# Short names, and the slots that they stand for. Every slot also answers to its name without `per:`, `org:` or `gpe:`.
_SHORT = {
    "born birth": "per:*_of_birth",
    "birthplace": "per:[cs]*_of_birth",
    "birthday": "per:date_of_birth",
    "died death": "per:*_of_death",
    "residence lives": "per:*_of_residence",
    "employer": "per:employee_or_member_of",
    "job occupation": "per:title",
    "school education": "per:schools_attended",
    "nationality": "per:origin",
    "wife husband married": "per:spouse",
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
    "leaders ceo": "org:top_members_employees",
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
    """The slots, of any type of entity, that a full or a short name stands for, with or without a plural's s."""
    short, own = defaultdict(list), defaultdict(list)
    for slot in table:
        for name in short_names(slot):
            short[name].append(slot)
        for name in (slot.name, slot.name.partition(":")[2]):
            own[name].append(slot)
    named = short | own  # A user's org:ceo takes that name for itself.
    name = "_".join(word.lower().replace("-", " ").split())
    for form in (name, name.removesuffix("s"), f"{name}s"):
        if form in named:
            return named[form]
    unquoted = " A name of several words needs quotes." if word.istitle() else ""
    raise KbpError(f"unknown slot {word!r}.{suggestion(name, named)} `kbp slots` lists them all.{unquoted}")
