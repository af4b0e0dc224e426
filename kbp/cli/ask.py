"""`kbp ask` and `kbp slots`."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from kbp.cli.display import Screen, short_date
from kbp.cli.reading import ConfigOption, CorpusOption, JsonOption, KnowledgeOption, known_slots, opened, with_settings
from kbp.records import Record
from kbp.settings import Settings, load_settings
from kbp.slot_names import short_names, slots_named
from kbp.slots import SLOTS, SlotTable
from kbp.statements import Statement

if TYPE_CHECKING:
    from kbp.pipeline.runner.ask import Reply


def _complete(incomplete: str) -> list[str]:
    names = {name for slot in SLOTS for name in (slot.name.partition(":")[2], *short_names(slot))}
    return sorted(name for name in names if name.startswith(incomplete))


def _slot(help: str) -> typer.models.ArgumentInfo:
    argument: typer.models.ArgumentInfo = typer.Argument(help=help, autocompletion=_complete, show_default=False)
    return argument


@with_settings
def ask(
    settings: Settings,
    name: Annotated[str, typer.Argument(help="A person, an organisation or a place, in quotes.")],
    corpus: CorpusOption,
    slot: Annotated[str | None, _slot("Such as spouse or per:title. Without one, all that is known.")] = None,
    next_slot: Annotated[str | None, _slot("A slot to ask of each answer.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Ask one question, and see the sentence behind each answer."""
    table = known_slots(settings.knowledge)
    for word in filter(None, (slot, next_slot)):  # A typo should not wait for the index.
        slots_named(word, table)
    with opened(corpus, settings) as documents:
        reply = documents.ask(name, slot, next_slot)
        if as_json:
            typer.echo(json.dumps(asdict(reply), default=Record.model_dump))
        else:
            _show(reply, next_slot, table, Screen())


def _show(reply: "Reply", next_slot: str | None, table: SlotTable, screen: Screen) -> None:
    asked_of = {slot.subject_type for slot in slots_named(next_slot, table)} if next_slot else set()
    if len(reply.subjects) > 1:
        screen.line(0, (f"{len(reply.subjects)} entities have this name.", "dim"))
    for subject in reply.subjects:
        if len(reply.subjects) > 1:
            screen.gap()
        more = f" and {len(subject.documents) - 1} more" if len(subject.documents) > 1 else ""
        screen.line(
            0, (subject.name, "bold cyan"), (f"({subject.type.lower()}, in {subject.documents[0]}{more})", "dim")
        )
        for statement in subject.statements:
            _show_statement(statement, 1, screen)
            for child in statement.next:
                _show_statement(child, 3, screen)
            if not statement.next and table[statement.slot].filler_type(statement.filler_type) in asked_of:
                screen.line(3, (f"no {next_slot} found", "dim"))
        if reply.statements and not subject.statements:
            screen.line(1, ("nothing found", "dim"))
    for note in reply.notes:
        screen.line(0, note)


def _show_statement(statement: Statement, depth: int, screen: Screen) -> None:
    screen.line(
        depth, statement.slot, (short_date(statement.filler), "bold green"), (f"{statement.confidence:.2f}", "dim")
    )
    screen.evidence(depth + 1, statement.evidence[0])


def slots(
    name: Annotated[str | None, _slot("Only the slots that this name stands for, or those of per, org or gpe.")] = None,
    knowledge: KnowledgeOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the slots, each with its short names, a definition and an example."""
    table = known_slots(knowledge or load_settings(config).knowledge)
    listed = [slot for slot in table if not name or slot.subject_type == name.upper()] or slots_named(name or "", table)
    if as_json:
        rows = [
            {
                "name": slot.name,
                "short_names": short_names(slot),
                "single": slot.single,
                "filler_types": sorted(slot.filler_types),
                "definition": slot.definition,
                "example": slot.example,
            }
            for slot in listed
        ]
        typer.echo(json.dumps(rows))
        return
    screen = Screen()
    for slot in listed:
        also = f"or: {', '.join(names)}" if (names := short_names(slot)) else ""
        screen.line(0, (slot.name, "bold"), ("(one value)" if slot.single else "(a list)", "dim"), also)
        if slot.definition:
            screen.line(1, slot.definition)
        if slot.example:
            screen.example(2, slot.example)
