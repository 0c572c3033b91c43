"""Which elements an item has to itself, and whether threads can share its row."""

import ast
from dataclasses import dataclass, field

from . import shapes, syntax
from .values import Buffer


@dataclass
class Sharing:
    """What one translation of an item has seen of its arrays."""

    # By frame and text, each element that it is sure to have assigned, and that must therefore be
    # its own, with the values that the text's variables had.
    assigned: dict[tuple[object, str], object] = field(default_factory=dict)
    # The arrays that it updates at its own number, and those that it updates atomically.
    own: list[Buffer] = field(default_factory=list)
    atomic: list[Buffer] = field(default_factory=list)
    # The origins of what its row reads and writes where several elements could meet.
    row_reads: set[str] = field(default_factory=set)
    row_writes: set[str] = field(default_factory=set)
    row_writes_one_place: bool = False
    # Those of all that its row reads, and of what it updates with an operator such as +=.
    row_loads: set[str] = field(default_factory=set)
    row_updates: set[str] = field(default_factory=set)

    def note_assigned(self, frame: object, variables: dict[str, object], element: ast.expr) -> None:
        self.assigned[frame, ast.unparse(element)] = _values_in(element, variables)

    def has_assigned(self, frame: object, variables: dict[str, object], element: ast.expr) -> bool:
        return shapes.is_same(self.assigned.get((frame, ast.unparse(element))),
                              _values_in(element, variables))

    @property
    def contended(self) -> set[str]:
        """The origins in which another item may update the element with an item's number."""
        others = [(one, other) for one in self.own for other in self.own if one.ssa != other.ssa]
        others += [(one, other) for one in self.own for other in self.atomic]
        return {origin for one, other in others for origin in one.origins & other.origins}

    @property
    def row_needs_one_thread(self) -> bool:
        """A row promises any order, but not that its elements can run at the same time."""
        return self.row_writes_one_place or bool(self.row_reads & self.row_writes
                                                 or self.row_loads & self.row_updates)


def _values_in(element: ast.expr, variables: dict[str, object]) -> tuple[object, ...]:
    return tuple(variables.get(name) for name in sorted(syntax.used_names([element])))
