"""Writes MLIR's text.

A value is a placeholder until the end, so that it can take the name of the variable that it is
assigned to later.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from ..scalars import ScalarType

_INFINITIES = {"f16": 0x7C00, "bf16": 0x7F80, "f32": 0xFF << 23, "f64": 0x7FF << 52}
PLACEHOLDER = re.compile(r"(%|@)\0\d+\0")


@dataclass
class Op:
    results: Sequence[str]
    # Text, and blocks.
    parts: Sequence["str | Block"]
    location: str

    @cached_property
    def text(self) -> str:
        """Without its blocks."""
        return "".join(part for part in self.parts if isinstance(part, str))

    @property
    def name(self) -> str:
        return re.split(r"[ (]", self.text, maxsplit=1)[0]

    @property
    def is_pure(self) -> bool:
        return self.text.startswith(("arith.", "math.", "vyre.length", "vyre.slice"))

    @property
    def operands(self) -> list[str]:
        return [match[0] for match in PLACEHOLDER.finditer(self.text) if match[1] == "%"]

    @property
    def bindings(self) -> dict[str, str]:
        """A loop's counter and variables, with their first values."""
        return dict(re.findall(r"(%\0\d+\0) = (%\0\d+\0)", self.text))

    @property
    def blocks(self) -> list["Block"]:
        return [part for part in self.parts if not isinstance(part, str)]

    def yielded(self, result: str) -> list[str]:
        """What each arm of an `scf.if` gives for that result."""
        return [arm[-1].operands[self.results.index(result)] for arm in self.blocks]


Block = list[Op]


class Numbering:
    """Finds values that are sure to be equal."""

    def __init__(self) -> None:
        self._firsts: dict[str, str] = {}
        self._by_text: dict[str, str] = {}

    def __call__(self, value: str) -> str:
        """The first that equals it."""
        return self._firsts.get(value, value)

    def add(self, op: Op) -> None:
        """Its result must depend on nothing but its operands."""
        text = PLACEHOLDER.sub(lambda match: self(match[0]), op.text)
        self._firsts[op.results[0]] = self._by_text.setdefault(text, op.results[0])


def walk(block: Block) -> Iterator[Op]:
    """Each op, and then those in it."""
    for op in block:
        yield op
        for inner in op.blocks:
            yield from walk(inner)


def quote(text: str) -> str:
    data = text.encode(errors="surrogateescape")
    return '"' + "".join(chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:02X}"
                         for byte in data) + '"'


def _spell(value: int | float, type: ScalarType) -> str:
    if type.bits == 1:
        return "true" if value else "false"
    if not type.is_float:
        return f"{type.wrap(int(value))} : {type.mlir}"
    if math.isfinite(value):
        return re.sub(r"^(-?\d+)e", r"\1.0e", repr(float(value))) + f" : {type.mlir}"
    bits = _INFINITIES[type.name]
    bits |= bits >> 1 if math.isnan(value) else (value < 0) << type.bits - 1
    return f"0x{bits:X} : {type.mlir}"


class Emitter:
    def __init__(self) -> None:
        self.location = "unknown"
        self.outermost: Block = []
        self.ops = self.outermost
        self.is_in_item = False
        # Where values come from: an op, a parameter of some type, or an integer constant.
        self.definitions: dict[str, Op] = {}
        self.parameters: dict[str, str] = {}
        self.integers: dict[str, int] = {}
        self.same = Numbering()
        self._count = 0
        self._names: dict[str, str] = {}
        self._constants: dict[str, str] = {}

    def fresh(self, name: str = "") -> str:
        self._count += 1
        value = f"%\0{self._count}\0"
        self.suggest_name(value, name)
        return value

    def suggest_name(self, value: str, name: str) -> None:
        if name := re.sub(r"\W", "_", name.lstrip("$."), flags=re.ASCII):
            self._names.setdefault(value, name)

    def name_of(self, value: str) -> str:
        return self._names.get(value, "")

    def emit(self, *parts: str | Block, results: Sequence[str] = ()) -> None:
        self.ops.append(op := Op(results, parts, self.location))
        self.definitions.update(dict.fromkeys(results, op))
        if op.is_pure or op.name == "vyre.load" and \
                self.parameters.get(op.operands[0], "").endswith(" read>"):
            self.same.add(op)

    def value(self, text: str) -> str:
        result = self.fresh()
        self.emit(text, results=[result])
        return result

    def constant(self, value: int | float, type: ScalarType) -> str:
        text = _spell(value, type)
        if text not in self._constants:
            name = text.replace(" : ", "_").replace("-", "m")
            self._constants[text] = self.fresh(name if type.bits == 1 else f"c{name}")
            if not type.is_float:
                self.integers[self._constants[text]] = type.wrap(int(value))
        return self._constants[text]

    @contextmanager
    def block(self, ops: Block | None = None) -> Iterator[Block]:
        """Sends ops to a new block, or to the end of a given one."""
        outer, self.ops = self.ops, [] if ops is None else ops
        try:
            yield self.ops
        finally:
            self.ops = outer

    def render(self, header: str) -> str:
        """The text of the op that starts with `header`, and holds all that was emitted."""
        aliases: dict[str, str] = {}

        def place(location: str) -> str:
            return f" loc({aliases.setdefault(location, f'#loc{len(aliases)}')})"

        def write(block: Block, indent: str) -> str:
            lines = []
            for op in block:
                text = "".join(part if isinstance(part, str) else
                               "{\n" + write(part, indent + "  ") + indent + "}"
                               for part in op.parts)
                name = self.name_of(op.results[0]) if len(op.results) == 1 else ""
                results = ", ".join(op.results) + " = " if op.results else ""
                location = f'"{name}"({op.location})' if name else op.location
                lines.append(f"{indent}{results}{text}{place(location)}\n")
            return "".join(lines)

        end = place(self.location)
        body = write(self.ops, "  ")
        constants = "".join(f"  {value} = arith.constant {text}{end}\n"
                            for text, value in self._constants.items() if value in body)
        text = self._resolve(f"{header} {{\n{constants}{body}}}{end}\n")
        return text + "".join(f"{alias} = loc({each})\n" for each, alias in aliases.items())

    def _resolve(self, text: str) -> str:
        """Replaces placeholders. With `@` in place of `%`, one gives the bare name."""
        final: dict[str, str] = {}
        uses: Counter[str] = Counter()

        def replace(match: re.Match[str]) -> str:
            value = "%" + match[0][1:]
            if value not in final:
                name = self.name_of(value)
                number, uses[name] = uses[name], uses[name] + 1
                final[value] = f"{name}.{number}" if name and number else name or str(number)
            return ("%" if match[1] == "%" else "") + final[value]

        return PLACEHOLDER.sub(replace, text)
