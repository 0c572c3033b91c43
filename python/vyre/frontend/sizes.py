"""Sizes in the form that the runtime computes before a launch.

It has only unsigned arithmetic and no branches, and computes a size even if its line is never
reached.
"""

from ..scalars import BY_NAME, ScalarType, boolean, i64, u32
from .arithmetic import apply
from .context import Context
from .emitter import PLACEHOLDER, Emitter, Op
from .numbers import compare, convert, negate, select, trap_if
from .values import Scalar

_KNOWN = {f"arith.{name}" for name in ("addi subi muli shli shrui andi ori xori minui maxui cmpi "
                                       "select extui extsi trunci").split()}
_GROWING = ("arith.subi", "arith.muli", "arith.shli", "math.ipowi")
_DIVISIONS = ("arith.divui", "arith.remui")


class _Unknown(Exception):
    """A value comes from a loop, a float or an array's content."""


class _Rewriter:
    def __init__(self, b: Emitter) -> None:
        self.b = b
        self.has_changed = self.may_be_huge = False
        self._known: dict[tuple[str, ScalarType], Scalar] = {}

    def attempt(self, value: Scalar) -> Scalar | None:
        try:
            return self.rewrite(value.ssa, value.type)
        except (_Unknown, RecursionError):
            return None

    def rewrite(self, value: str, type: ScalarType) -> Scalar:
        """A buffer gives its length."""
        if (value, type) not in self._known:
            op = self.b.definitions.get(value)
            if op is None and value not in self.b.integers and value not in self.b.parameters:
                raise _Unknown
            if op:
                made = self._rewrite_op(op, value, type).ssa
            elif (declared := self.b.parameters.get(value, "")).startswith("!"):
                made = self.b.value(f"vyre.length {value} : {declared}")
            else:
                made = value
            self._known[value, type] = Scalar(made, type)
        return self._known[value, type]

    def _rewrite_op(self, op: Op, result: str, type: ScalarType) -> Scalar:
        b, operands = self.b, op.operands
        if op.name == "vyre.length":
            return self.rewrite(operands[0], u32)
        if op.name == "ub.poison":
            return convert(b, 0, u32)
        if op.name == "vyre.slice":
            whole, begin, most = (self.rewrite(each, u32) for each in operands)
            rest = apply(b, "arith.subi", u32, whole, apply(b, "arith.minui", u32, begin, whole))
            return apply(b, "arith.minui", u32, most, rest)
        if op.name == "scf.if":
            self.has_changed = True
            yes, no = (self.rewrite(each, type) for each in op.yielded(result))
            return select(b, self.rewrite(operands[0], boolean), yes, no, type)

        spelling = op.text.rsplit(" : ", 1)[-1].split()[0]
        if not spelling.startswith("i"):
            raise _Unknown
        own = boolean if spelling == "i1" else BY_NAME[spelling]
        if op.name == "vyre.scratch":
            return convert(b, self.rewrite(operands[0], own), u32)
        given = [self.rewrite(each, boolean if op.name == "arith.select" and i == 0 else own)
                 for i, each in enumerate(operands)]
        self.may_be_huge |= op.name in _GROWING
        if op.name in _KNOWN or op.name in _DIVISIONS and b.integers.get(operands[1]):
            names = iter(given)
            return Scalar(b.value(PLACEHOLDER.sub(lambda _: next(names).ssa, op.text)), type)
        self.has_changed = True
        if op.name in _DIVISIONS:
            return self._divide(op.name, *given)
        if op.name in ("arith.floordivsi", "arith.remsi"):
            return self._divide_signed(op.name, *given)
        others = {"math.absi": self._magnitude, "math.ctlz": self._count_leading_zeros}
        if op.name in others:
            return others[op.name](given[0])
        if op.name == "math.ipowi":
            return self._power(*given)
        raise _Unknown

    def _do(self, op: str, x: Scalar, y: Scalar | int) -> Scalar:
        return apply(self.b, f"arith.{op}", x.type, x, y)

    def _divide(self, op: str, x: Scalar, y: Scalar) -> Scalar:
        return apply(self.b, op, x.type, x, self._do("maxui", y, 1))

    def _negate_if(self, condition: Scalar | bool, x: Scalar) -> Scalar:
        return select(self.b, condition, apply(self.b, "arith.subi", x.type, 0, x), x, x.type)

    def _magnitude(self, x: Scalar) -> Scalar:
        return self._negate_if(compare(self.b, "lt", x, 0), x)

    def _divide_signed(self, op: str, x: Scalar, y: Scalar) -> Scalar:
        b, magnitudes = self.b, (self._magnitude(x), self._magnitude(y))
        rest = self._divide("arith.remui", *magnitudes)
        if op == "arith.remsi":
            return self._negate_if(compare(b, "lt", x, 0), rest)
        whole = self._divide("arith.divui", *magnitudes)
        is_negative = compare(b, "lt", self._do("xori", x, y), 0)
        more = select(b, is_negative, self._do("minui", rest, 1), 0, x.type)
        return self._negate_if(is_negative, self._do("addi", whole, more))

    def _count_leading_zeros(self, x: Scalar) -> Scalar:
        zeros = convert(self.b, 64, i64)
        for bits in (32, 16, 8, 4, 2, 1):
            shift = self._do("muli", self._do("minui", self._do("shrui", x, bits), 1), bits)
            x, zeros = self._do("shrui", x, shift), self._do("subi", zeros, shift)
        return self._do("subi", zeros, x)

    def _power(self, base: Scalar, exponent: Scalar) -> Scalar:
        # Past 63, a power fits only if its base is 0, 1 or -1, and then only its parity counts.
        exponent = self._do("minui", exponent, self._do("ori", self._do("andi", exponent, 1), 62))
        result = convert(self.b, 1, i64)
        for bit in range(6):
            is_set = compare(self.b, "ne", self._do("andi", exponent, 1 << bit), 0)
            result = select(self.b, is_set, self._do("muli", result, base), result, i64)
            base = self._do("muli", base, base)
        return result


def before_launch(t: Context, size: Scalar) -> Scalar:
    """The same, where this is reached. If the runtime cannot know it, the compiler says why."""
    b, rewriter = t.b, _Rewriter(t.b)
    with b.block() as ops:
        if not (known := rewriter.attempt(size)):
            return size
        must_change = rewriter.has_changed
        # A branch may be there to keep the size small.
        for condition, is_true in t.conditions if rewriter.may_be_huge else ():
            if holds := rewriter.attempt(condition):
                known = select(b, holds if is_true else negate(b, holds), known, 0, size.type)
                must_change = True
    if not must_change:
        return size
    # In a branch, the compiler would take its condition for granted.
    b.outermost.extend(ops)
    # This also keeps the fault of a division by zero, where that is reached.
    trap_if(b, compare(b, "ne", known, size), "a size does not fit 64 bits")
    return known
