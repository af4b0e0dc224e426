"""Model combination (Surdeanu et al. 2011): each model infers its own facts, and those that enough propose are kept."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from kbp.names import Name
from kbp.pipeline.infer.constraints import constrain
from kbp.pipeline.matching import value_key
from kbp.records import Fact
from kbp.settings import Settings
from kbp.slots import SlotTable


def vote(ballots: Iterable[Sequence[Fact]], slots: SlotTable, settings: Settings) -> list[Fact]:
    """A ballot is one model's facts. Where kept facts conflict, their mean confidence over the models decides."""
    entities: dict[tuple[str, str | None], dict[tuple[str, Name], dict[int, Fact]]] = defaultdict(dict)
    for voter, facts in enumerate(ballots):
        for fact in sorted(facts, key=_standing):
            identity = fact.slot, value_key(fact.filler, fact.filler_type)
            entities[fact.entity_id, fact.query_id].setdefault(identity, {})[voter] = fact
    voters = len({voter for fillers in entities.values() for versions in fillers.values() for voter in versions})
    elected = []
    for fillers in entities.values():
        facts = [_counted(list(versions.values()), voters, settings.min_votes or 1) for versions in fillers.values()]
        facts.sort(key=lambda fact: (-fact.confidence, fact.slot, fact.filler))
        elected += constrain(facts, slots, world_knowledge=settings.constraints)
    return elected


def _standing(fact: Fact) -> tuple[bool, float]:
    return not fact.dropped, fact.confidence


def _counted(versions: list[Fact], voters: int, needed: int) -> Fact:
    best = max(versions, key=_standing)
    if best.dropped:
        return best
    votes = [fact.confidence for fact in versions if not fact.dropped]
    dropped = None if len(votes) >= needed else f"too few votes: {len(votes)} of the {needed} needed"
    return best.model_copy(update={"confidence": round(sum(votes) / voters, 3), "dropped": dropped})
