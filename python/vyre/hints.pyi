"""Vyre's types as a type checker sees them, so that programs pass it."""

from collections.abc import Iterator
from typing import Any, Generic, TypeAlias, TypeVar, overload

i8: TypeAlias = int
i16: TypeAlias = int
i32: TypeAlias = int
i64: TypeAlias = int
u8: TypeAlias = int
u16: TypeAlias = int
u32: TypeAlias = int
u64: TypeAlias = int
f16: TypeAlias = float
bf16: TypeAlias = float
f32: TypeAlias = float
f64: TypeAlias = float

_T = TypeVar("_T")
_Self = TypeVar("_Self")

class In(Generic[_T]):
    size: int
    shape: tuple[int]
    dtype: Any
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[_T]: ...
    @overload
    def __getitem__(self, index: int) -> _T: ...
    @overload
    def __getitem__(self: _Self, index: slice) -> _Self: ...

class InOut(In[_T]):
    def __setitem__(self, index: int | slice, value: _T) -> None: ...
    def fill(self, value: _T) -> None: ...

Out = InOut
