"""A whole knowledge base, as a networkx graph. `kbp.graph.exports` writes it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import networkx as nx

from kbp.records import Type
from kbp.slots import SlotTable
from kbp.statements import Statement
from kbp.tac.spans import DocSpan


@dataclass(slots=True)
class Node:
    """An entity or, if it has no mentions, the value of a string slot."""

    id: str
    name: str
    type: Type
    names: list[str] = field(default_factory=list)
    mentions: list[tuple[str, DocSpan]] = field(default_factory=list)  # In a passage, the fullest name is first.
    link: str | None = None  # Its id in the user's table.


@dataclass(frozen=True, slots=True)
class Edge:
    subject: Node
    filler: Node
    statement: Statement
    provenance: tuple[DocSpan, ...]  # As TAC's format cites it.


@dataclass
class KnowledgeGraph:
    """In `graph`, nodes have the attribute `node`, and edges, whose keys are their slots, have `edge`."""

    slots: SlotTable
    graph: nx.MultiDiGraph = field(default_factory=nx.MultiDiGraph)
    notes: list[str] = field(default_factory=list)

    def add_node(self, node: Node) -> Node:
        self.graph.add_node(node.id, node=node)
        return node

    def add_edge(self, edge: Edge) -> None:
        """Of two that say the same, the first stays."""
        key = edge.subject.id, edge.filler.id, edge.statement.slot
        if not self.graph.has_edge(*key):
            self.graph.add_edge(*key, edge=edge)

    def nodes(self) -> Iterator[Node]:
        return (node for _, node in self.graph.nodes(data="node"))

    def entities(self) -> Iterator[Node]:
        return (node for node in self.nodes() if node.mentions)

    def edges(self) -> Iterator[Edge]:
        return (edge for _, _, edge in self.graph.edges(data="edge"))
