"""`kbp score`, and the tables of scores that other commands print too."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from kbp.cli.reading import KnowledgeOption, known_slots
from kbp.errors import KbpError
from kbp.slots import SLOTS, SlotTable
from kbp.tac.measures import Counts, Measures, Row, by_hop, f1_interval, grouped, ldc_max, ldc_mean, macro, micro
from kbp.tac.mentions import is_mentions_key, score_mentions
from kbp.tac.queries import QuerySet, read_queries
from kbp.tac.scorecard import Scorecard, card_from_assessments, card_from_key, read_restriction, with_ldc_queries
from kbp.tac.scorer import Credit, Match, Penalty, Policy


def _policy(help: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(help=help, rich_help_panel="With --assessments")
    return option


def score(
    submission: Annotated[Path, typer.Option(help="A submission, or for a mentions key the output of `kbp extract`.")],
    queries: Annotated[Path | None, typer.Option(help="The query file. Optional with --key.")] = None,
    assessments: Annotated[Path | None, typer.Option(help="LDC's assessments, of 2015 or 2016.")] = None,
    key: Annotated[Path | None, typer.Option(help="An answer key, in JSON lines.")] = None,
    ldc_queries: Annotated[Path | None, typer.Option(help="The LDC queries, for LDC-MAX and LDC-MEAN.")] = None,
    id_prefix: Annotated[str | None, typer.Option(help="The prefix of the entry points' ids, such as CSSF16.")] = None,
    only: Annotated[Path | None, typer.Option(help="Score only these: lines of LDC id, query id, highest hop.")] = None,
    knowledge: KnowledgeOption = None,
    match: Annotated[Match, _policy("What a line and an assessment must share.")] = "exact",
    inexact: Annotated[Credit, _policy("How an inexact filler counts.")] = "wrong",
    duplicate: Annotated[Penalty, _policy("How a repeated answer counts.")] = "wrong",
    wrong_parent: Annotated[Penalty, _policy("How a hop-1 line under a wrong parent counts.")] = "wrong",
    unassessed: Annotated[Penalty, _policy("How a line with no assessment counts.")] = "ignore",
    by_slot: Annotated[bool, typer.Option("--by-slot", help="Add a score for each slot.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print only JSON.")] = False,
) -> None:
    """Score a submission against assessments or an answer key."""
    policy = Policy(match=match, inexact=inexact, duplicate=duplicate, wrong_parent=wrong_parent, unassessed=unassessed)
    slots = known_slots(knowledge)
    query_set = read_queries(queries, id_prefix=None if ldc_queries else id_prefix, slots=slots) if queries else None
    if ldc_queries:
        query_set = with_ldc_queries(
            query_set or read_queries(ldc_queries, id_prefix=id_prefix, slots=slots), ldc_queries, id_prefix
        )
    card = score_files(submission, query_set, key=key, assessments=assessments, policy=policy, slots=slots)
    print_score(card.restricted(read_restriction(only)) if only else card, by_slot=by_slot, as_json=as_json)


def score_files(
    submission: Path,
    query_set: QuerySet | None,
    *,
    key: Path | None = None,
    assessments: Path | None = None,
    policy: Policy | None = None,
    slots: SlotTable = SLOTS,
) -> Scorecard:
    if key and not assessments:
        if policy and policy != Policy():
            raise KbpError("matching modes and policies apply to --assessments; a --key has its own fixed rules")
        if is_mentions_key(key):
            return Scorecard(score_mentions(key, submission))
        return card_from_key(submission, key, query_set, slots)
    if key or not assessments:
        raise KbpError("give either --assessments or --key")
    if not query_set:
        raise KbpError("--assessments needs --queries")
    return card_from_assessments(submission, assessments, query_set, policy or Policy())


def print_score(card: Scorecard, *, by_slot: bool = False, as_json: bool = False) -> None:
    if as_json:
        typer.echo(json.dumps(score_json(card, by_slot=by_slot)))
    else:
        typer.echo("\n\n".join(_tables(card, by_slot)))
    for note in card.notes:
        typer.echo(note, err=as_json)


def score_json(card: Scorecard, *, by_slot: bool = False) -> dict[str, object]:
    hops = by_hop(card.rows).items()
    result: dict[str, object] = {
        "sf": _rows_json(card.rows),
        "f1_interval": {hop: [round(f1, 4) for f1 in f1_interval(rows, card.entry_points)] for hop, rows in hops},
    }
    if card.entry_points:
        means = ldc_mean(card.rows, card.entry_points)
        result["id_prefix"] = next(iter(card.entry_points.values()))[0].rsplit("_", 2)[0]
        result["entry_points"] = card.entry_points
        result["ldc_max"] = _rows_json(ldc_max(card.rows, card.entry_points))
        result["ldc_mean"] = {
            "macro": {hop: _measures_json(macro(rows)) for hop, rows in by_hop(means).items()},
            "rows": {row.name: _measures_json(row.measures) for row in means},
        }
    if by_slot:
        result["by_slot"] = {slot: _counts_json(micro(rows)) for slot, rows in _by_slot(card).items()}
    return result


def _by_slot(card: Scorecard) -> dict[str, list[Row]]:
    return grouped(card.rows, lambda row: row.slot)


def _rows_json(rows: Sequence[Row]) -> dict[str, object]:
    hops = by_hop(rows).items()
    shared_ids = len({row.name for row in rows}) < len(rows)  # A single-hop query has a row for each slot.
    return {
        "micro": {hop: _counts_json(micro(group)) for hop, group in hops},
        "macro": {hop: _measures_json(macro(group)) for hop, group in hops},
        "rows": {f"{row.name}:{row.slot}" if shared_ids else row.name: _counts_json(row.counts) for row in rows},
    }


def _counts_json(counts: Counts) -> dict[str, float]:
    return counts._asdict() | _measures_json(counts.measures)


def _measures_json(measures: Measures) -> dict[str, float]:
    return {name: round(value, 4) for name, value in measures._asdict().items()}


def _tables(card: Scorecard, by_slot: bool) -> list[str]:
    header = ["P", "R", "F1", "truth", "right", "wrong", "ignored"]
    micros, macros = [["SF micro", *header, "95% interval of F1"]], [["SF macro", *header[:3]]]
    for hop, rows in by_hop(card.rows).items():
        low, high = f1_interval(rows, card.entry_points)
        micros.append([f"hop-{hop}", *_counts_cells(micro(rows)), f"{low:.4f} to {high:.4f}"])
        macros.append([f"hop-{hop}", *_measures_cells(macro(rows))])
    tables = [micros, macros]
    if card.entry_points:
        best = by_hop(ldc_max(card.rows, card.entry_points)).items()
        means = by_hop(ldc_mean(card.rows, card.entry_points)).items()
        tables += [
            [["LDC-MAX micro", *header], *([f"hop-{hop}", *_counts_cells(micro(rows))] for hop, rows in best)],
            [["LDC-MAX macro", *header[:3]], *([f"hop-{hop}", *_measures_cells(macro(rows))] for hop, rows in best)],
            [["LDC-MEAN macro", *header[:3]], *([f"hop-{hop}", *_measures_cells(macro(rows))] for hop, rows in means)],
        ]
    if by_slot:
        slots = _by_slot(card).items()
        tables.append([["By slot", *header], *([slot, *_counts_cells(micro(rows))] for slot, rows in slots)])
    return list(map(_aligned, tables))


def _measures_cells(measures: Measures) -> list[str]:
    return [f"{value:.4f}" for value in measures]


def _counts_cells(counts: Counts) -> list[str]:
    return [*_measures_cells(counts.measures), *map(str, (counts.gt, counts.right, counts.wrong, counts.ignored))]


def _aligned(table: list[list[str]]) -> str:
    first, *rest = (max(map(len, column)) for column in zip(*table, strict=True))
    return "\n".join("  ".join([name.ljust(max(first, 14)), *map(str.rjust, cells, rest)]) for name, *cells in table)
