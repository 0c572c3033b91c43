"""The types of numbers, and the annotations of arrays."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class ScalarType:
    name: str
    bits: int

    def __repr__(self) -> str:
        return self.name

    def __call__(self, value: Any) -> Any:
        """Converts a number. Integers wrap, and floats saturate on the way to an integer."""
        import numpy

        if self.is_integer:
            if isinstance(value, (float, numpy.floating)):
                value = 0 if value != value else min(max(float(value), self.min), self.max)
            value = self.wrap(int(value))
        return numpy.dtype(self.numpy_name).type(value)

    @property
    def is_float(self) -> bool:
        return "f" in self.name

    @property
    def is_integer(self) -> bool:
        return self.name[0] in "iu"

    @property
    def is_signed(self) -> bool:
        return self.name[0] == "i"

    @property
    def min(self) -> int:
        return -(1 << self.bits - 1) if self.is_signed else 0

    @property
    def max(self) -> int:
        return self.min + (1 << self.bits) - 1

    @property
    def mlir(self) -> str:
        return self.name if self.is_float else f"i{self.bits}"

    @property
    def numpy_name(self) -> str:
        stems = {"i": "int", "u": "uint", "f": "float", "b": "bfloat"}
        return "bool" if self.bits == 1 else f"{stems[self.name[0]]}{self.bits}"

    def wrap(self, value: int) -> int:
        return (value - self.min) % (1 << self.bits) + self.min


boolean = ScalarType("bool", 1)
i8, i16, i32, i64 = (ScalarType(f"i{bits}", bits) for bits in (8, 16, 32, 64))
u8, u16, u32, u64 = (ScalarType(f"u{bits}", bits) for bits in (8, 16, 32, 64))
f16, f32, f64 = (ScalarType(f"f{bits}", bits) for bits in (16, 32, 64))
bf16 = ScalarType("bf16", 16)

BY_NAME = {each.name: each for each in
           (boolean, i8, i16, i32, i64, u8, u16, u32, u64, f16, bf16, f32, f64)}
_BY_NUMPY_NAME = {each.numpy_name: each for each in BY_NAME.values()}


def find_type(spelling: object) -> ScalarType | None:
    """The type that one of Vyre's, Python's or NumPy's stands for."""
    if isinstance(spelling, ScalarType):
        return spelling
    for own, meant in ((bool, boolean), (int, i64), (float, f64)):
        if spelling is own:
            return meant
    kind = spelling if isinstance(spelling, type) else type(spelling)
    if kind.__module__.startswith("numpy"):
        import numpy

        if isinstance(spelling, numpy.dtype):
            return _BY_NUMPY_NAME.get(spelling.name)
        if spelling is kind and issubclass(kind, numpy.generic) and "dtype" in dir(kind):
            return _BY_NUMPY_NAME.get(numpy.dtype(kind).name)
    return None


@dataclass(frozen=True)
class ArrayType:
    """`In`, `Out` or `InOut`, perhaps with the type of its elements."""

    access: str
    element: object = None

    def __getitem__(self, element: object) -> "ArrayType":
        return ArrayType(self.access, element)

    def __repr__(self) -> str:
        name = {"read": "In", "write": "Out", "read_write": "InOut"}[self.access]
        if self.element is None:
            return name
        return f"{name}[{find_type(self.element) or self.element}]"


In, Out, InOut = ArrayType("read"), ArrayType("write"), ArrayType("read_write")
