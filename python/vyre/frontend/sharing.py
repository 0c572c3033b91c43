"""Which elements an item has to itself."""

from dataclasses import dataclass, field

from .emitter import Block
from .values import Buffer

_FOLLOWING = {f"arith.{name}" for name in
              "addi subi muli shli ori xori extui extsi trunci minui select".split()}


@dataclass
class Sharing:
    """What one translation of an item has seen of its arrays."""

    # By buffer and index, the text of each element that it is sure to have assigned, and that
    # must therefore be its own.
    assigned: dict[tuple[str, str], str] = field(default_factory=dict)
    # The arrays that it updates at its own number, and those that it updates atomically.
    own: list[Buffer] = field(default_factory=list)
    atomic: list[Buffer] = field(default_factory=list)
    # The origins of each buffer that it uses, and the position and the index of each access.
    origins: dict[str, frozenset[str]] = field(default_factory=dict)
    places: list[tuple[str, str]] = field(default_factory=list)
    # The counter of its row's region and the values that it carries there, with their first values.
    bindings: dict[str, str] = field(default_factory=dict)

    @property
    def contended(self) -> set[str]:
        """The origins in which another item may update the element with an item's number."""
        others = [(one, other) for one in self.own for other in self.own if one.ssa != other.ssa]
        others += [(one, other) for one in self.own for other in self.atomic]
        return {origin for one, other in others for origin in one.origins & other.origins}

    def find_followers(self, counter: str, ops: Block) -> set[str]:
        """The values that move with the item, as `3 * i + k` and the counter of its row do."""
        found = {counter}
        # The same with what is loaded at those, which counts only as the start of a loop.
        starts = {counter}

        def visit(block: Block) -> None:
            for op in block:
                bindings = self.bindings if op.name == "vyre.range" else op.bindings
                found.update(inner for inner, first in bindings.items() if first in found)
                if op.name in ("vyre.range", "scf.for") and bindings[own := next(iter(bindings))] \
                        in starts:
                    found.add(own)
                starts.update(found.intersection(bindings))
                for inner in op.blocks:
                    visit(inner)
                for result in op.results:
                    given = op.yielded(result) if op.name == "scf.if" else \
                        op.operands if op.name in _FOLLOWING else []
                    for known in (found, starts):
                        if known.intersection(given):
                            known.add(result)
                    if op.name == "vyre.load" and op.operands[1] in found:
                        starts.add(result)

        visit(ops)
        return found
