"""The arrays that Vyre makes."""

from collections.abc import Callable, Iterator
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING, Any

from . import _native
from .errors import ArgumentError
from .scalars import BY_NAME

if TYPE_CHECKING:
    from .device import Device

DLPACK_CPU, DLPACK_CUDA, DLPACK_CUDA_MANAGED = 1, 2, 13


class Array(_native.Memory):
    """An array of one dimension that stays on its device.

    NumPy, CuPy and PyTorch take it through `asarray` or `from_dlpack`, without a copy if they
    can reach that device. Its operators, and attributes such as `max`, are those of a NumPy
    array with its content.
    """

    def __init__(self, handle: _native.Handle, device: "Device") -> None:
        name, self.size, self._is_read_only = _native.describe(self)
        self.element = BY_NAME[name]
        self.shape = (self.size,)
        self.home = device

    def __len__(self) -> int:
        return self.size

    @property
    def dtype(self) -> Any:
        import numpy

        return numpy.dtype(self.element.numpy_name)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        import numpy

        if self.home.kind == "cpu":
            view: Any = numpy.asarray(memoryview(self), dtype)  # type: ignore[arg-type]
            return view.copy() if copy else view
        if copy is False:
            raise ValueError(f"an array on {self.home.kind} can reach NumPy only as a copy")
        values = numpy.empty(self.size, self.dtype)
        _native.download(self, values, 0)
        return numpy.asarray(values, dtype)

    def _read(self) -> Any:
        """What is written to a copy would be lost, so that is read-only."""
        values = self.__array__()
        if self.home.kind != "cpu":
            values.flags.writeable = False
        return values

    def _change(self, method: str, /, *arguments: Any, **keywords: Any) -> None:
        """Calls a method that changes a NumPy array, if need be on a copy that then goes back."""
        if self._is_read_only:
            raise ArgumentError("the array is read-only; change a copy of it")
        values = self.__array__()
        getattr(values, method)(*arguments, **keywords)
        if self.home.kind != "cpu":
            _native.overwrite(self, values, 0)

    def __dlpack_device__(self) -> tuple[int, int]:
        return (DLPACK_CUDA, self.home.ordinal) if self.home.kind == "cuda" else (DLPACK_CPU, 0)

    def __dlpack__(self, *, stream: object = None, max_version: tuple[int, int] | None = None,
                   dl_device: tuple[int, int] | None = None, copy: bool | None = None) -> object:
        # Vyre's calls have ended when they return, so no stream has to wait.
        from .device import default_device

        is_versioned = max_version is not None and max_version[0] >= 1
        place = self.__dlpack_device__()
        wanted = tuple(dl_device or place)
        if wanted not in (place, (DLPACK_CPU, 0)):
            raise BufferError(f"the array cannot move to DLPack's device {wanted}")
        # Before DLPack 1.0 nothing could tell a consumer not to write.
        if not (copy or wanted != place or self.home.kind == "sim"
                or self._is_read_only and not is_versioned):
            return _native.to_dlpack(self, is_versioned, False)
        if copy is False:
            raise BufferError("the array can go there only as a copy")
        device = self.home if wanted[0] == DLPACK_CUDA else default_device("cpu")
        return _native.to_dlpack(device.upload(self.__array__()), is_versioned, True)

    def __getitem__(self, index: Any) -> Any:
        if self.home.kind == "cpu" or not _is_position(index):
            return self._read()[index]
        import numpy

        value = numpy.empty(1, self.dtype)
        _native.download(self, value, range(self.size)[index])
        return value[0]

    def __setitem__(self, index: Any, value: Any) -> None:
        if self.home.kind == "cpu" or self._is_read_only or not _is_position(index):
            return self._change("__setitem__", index, value)
        import numpy

        element = numpy.empty(1, self.dtype)
        element[0] = value
        _native.overwrite(self, element, range(self.size)[index])

    def __iter__(self) -> Iterator[Any]:
        return iter(self._read())

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in ("fill", "partition", "put", "sort"):
            return partial(self._change, name)
        return getattr(self._read(), name)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self.__array__().__reduce__()

    def __repr__(self) -> str:
        content = "..." if self.element.name == "bf16" else self._read()
        return f"vyre.Array({content}, {self.element}, on {self.home.kind})"


def _is_position(index: object) -> bool:
    return isinstance(index, Integral) and not isinstance(index, bool)


def _forward(name: str) -> Callable[..., Any]:
    return lambda self, *others: getattr(self._read(), name)(*others)


def _forward_in_place(name: str) -> Callable[..., Any]:
    def update(self: Array, other: Any) -> Any:
        self._change(name, other)
        return self

    return update


for _name in ("add sub mul truediv floordiv mod pow matmul lshift rshift and or xor".split()):
    for _method in (f"__{_name}__", f"__r{_name}__"):
        setattr(Array, _method, _forward(_method))
    setattr(Array, f"__i{_name}__", _forward_in_place(f"__i{_name}__"))
for _name in "eq ne lt le gt ge neg pos abs invert bool divmod rdivmod".split():
    setattr(Array, f"__{_name}__", _forward(f"__{_name}__"))
