"""Whether threads can share a row.

A row promises that its elements may run in any order, but not at the same time. So it is shared
only if no two of them can race, which this proves from the ops of its body.
"""

import functools
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from .emitter import Block, Emitter, Numbering, Op, walk

_ELEMENT = re.compile(r"(%\0\d+\0)\[(%\0\d+\0)\]")
_READS = ("vyre.load", "vyre.atomic.load", "vyre.bitset.test")

# That a condition is true, or false.
Facts = frozenset[tuple[str, bool]]


@dataclass
class _Access:
    name: str
    buffer: str
    index: str
    origins: frozenset[str]
    facts: Facts


class _Row:
    def __init__(self, b: Emitter, origins: Mapping[str, frozenset[str]], counter: str,
                 body: Block) -> None:
        self.b, self.origins, self.counter = b, origins, counter
        self.written = {origin for op in walk(body) if op.name not in _READS
                        and (found := _ELEMENT.search(op.text)) for origin in origins[found[1]]}
        self.same = Numbering()
        # Those that may differ among the elements.
        self.varying = {counter}
        # For a value, another that is the same wherever it is the same.
        self.sources: dict[str, str] = {}
        self.accesses: defaultdict[str, list[_Access]] = defaultdict(list)
        # The accesses that only one element wins for each index, by the facts that say so.
        self.contests: dict[tuple[str, bool], _Access] = {}
        # By their results, with the values that they expect.
        self.swaps: dict[str, tuple[_Access, str]] = {}
        self._imply = functools.cache(self._find_implied)
        self._visit(body, frozenset())

    def _source(self, value: str) -> str:
        return self.sources.get(value, value)

    def _visit(self, block: Block, facts: Facts) -> None:
        for op in block:
            if op.name == "scf.if":
                for arm, is_true in zip(op.blocks, (True, False)):
                    self._visit(arm, facts | self._imply(op.operands[0], is_true))
            else:
                self.varying.update(op.bindings)
                for inner in op.blocks:
                    self._visit(inner, facts)
            is_pure = op.is_pure
            if found := _ELEMENT.search(op.text):
                access = _Access(op.name, self.same(found[1]), self.same(found[2]),
                                 self.origins[found[1]], facts)
                for origin in access.origins:
                    self.accesses[origin].append(access)
                if op.name == "vyre.bitset.insert":
                    self.contests[op.results[0], True] = access
                elif op.name == "vyre.atomic.cas":
                    expected, new = map(self.same, op.operands[:2])
                    if expected != new and not {expected, new} & self.varying:
                        self.swaps[op.results[0]] = access, expected
                is_pure = op.name == "vyre.load" and not access.origins & self.written
            if is_pure:
                self._note_pure(op)
            else:
                self.varying.update(op.results)

    def _note_pure(self, op: Op) -> None:
        self.same.add(op)
        result = self.same(op.results[0])
        varying = [each for each in map(self.same, op.operands) if each in self.varying]
        if varying:
            self.varying.add(result)
        if len(varying) == 1 and self._is_one_to_one(op):
            self.sources[result] = self._source(varying[0])
        if op.text.startswith(("arith.cmpi eq", "arith.cmpi ne")):
            for old, other in (op.operands, op.operands[::-1]):
                if old in self.swaps and self.swaps[old][1] == self.same(other):
                    self.contests[op.results[0], " eq" in op.text] = self.swaps[old][0]

    def _is_one_to_one(self, op: Op) -> bool:
        """In the operand that varies."""
        if op.name == "arith.muli":
            return op.text.endswith("i64") and any(
                0 < self.b.integers.get(each, 0) < 2**16 for each in op.operands)
        if op.name == "arith.trunci":
            # An index that saturates is out of all bounds, so it touches no element.
            limit = self.b.definitions.get(op.operands[0])
            return op.text.endswith("i32") and limit is not None and self._saturates(limit)
        return self._saturates(op) or op.name in (
            "arith.addi", "arith.subi", "arith.xori", "arith.extui", "arith.extsi")

    def _saturates(self, op: Op) -> bool:
        return op.name == "arith.minui" and self.b.integers.get(op.operands[1]) == 2**32 - 1

    def _find_implied(self, condition: str, is_true: bool) -> Facts:
        facts = frozenset([(condition, is_true)])
        op = self.b.definitions.get(condition)
        if op and op.name == "arith.xori" and self.b.integers.get(op.operands[1]) == 1:
            return facts | self._imply(op.operands[0], not is_true)
        if op and op.name == "scf.if":
            # That is `and` or `or`, if only one arm can give this value without a contradiction.
            arms = [self._imply(op.operands[0], taken) | self._imply(value, is_true)
                    for value, taken in zip(op.yielded(condition), (True, False))
                    if self.b.integers.get(value, is_true) == is_true]
            arms = [arm for arm in arms if len(dict(arm)) == len(arm)]
            return facts | arms[0] if len(arms) == 1 else facts
        return facts

    def _claims(self, access: _Access) -> set[tuple[str, str]]:
        """The bits or elements that stand for its index, and that only its element has won."""
        won = [self.contests[fact] for fact in access.facts if fact in self.contests]
        return {(each.buffer, each.index) for each in won if each.buffer not in self.varying
                and self._source(each.index) == self._source(access.index) and self._lasts(each)}

    def _lasts(self, win: _Access) -> bool:
        """Whether nothing in the row can undo it."""
        return all(other is win or other.name in _READS
                   or other.name.startswith("vyre.bitset") and win.name == "vyre.bitset.insert"
                   for origin in win.origins for other in self.accesses[origin])

    def may_race(self, accesses: list[_Access]) -> bool:
        """Of all those to an array that the row writes."""
        if not any(each.name in ("vyre.load", "vyre.store") for each in accesses):
            return False
        if self._name_one_place(accesses) and self._source(accesses[0].index) == self.counter:
            return False
        # A search may read its own node's depth, while it writes those of the nodes that it wins.
        rest = [each for each in accesses if each.name != "vyre.load"
                or {each.buffer, each.index} & self.varying]
        return not (self._name_one_place(rest) and set.intersection(*map(self._claims, rest)))

    def _name_one_place(self, accesses: list[_Access]) -> bool:
        return len({(each.buffer, each.index) for each in accesses}) == 1 and not any(
            each.buffer in self.varying or each.name.startswith("vyre.bitset") for each in accesses)


def needs_one_thread(b: Emitter, origins: Mapping[str, frozenset[str]], counter: str,
                     body: Block) -> bool:
    """`origins` has those of each buffer that `body` uses."""
    row = _Row(b, origins, counter, body)
    return any(row.may_race(row.accesses[origin]) for origin in row.written)
