"""Devices, and the artifacts that they load."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from . import _native
from .array import DLPACK_CUDA, DLPACK_CUDA_MANAGED, Array
from .errors import ArgumentError, make_error, require_count, require_path
from .scalars import find_type

# CUDA's default stream, as both its driver and DLPack number it.
_DEFAULT_STREAM = 1


class DeviceInfo(NamedTuple):
    kind: str
    ordinal: int
    name: str
    chip: int
    processors: int
    why_no_gpu: str


class Device:
    """Where programs run: "cpu", "cuda", "cuda:1", the simulator "sim", or the best, "auto".

    On the CPU, `threads` is by default one for each core. On a GPU, all work goes to `stream`,
    which is one of CuPy's or PyTorch's, or a number; by default it is CUDA's default stream. On
    the simulator, `check` looks for races, and `seed` decides the order of warps.
    """

    def __init__(self, kind: str = "auto", *, threads: int | None = None, stream: Any = None,
                 check: bool = False, seed: int = 0) -> None:
        name, _, number = str(kind).partition(":")
        if name not in ("auto", "cpu", "cuda", "sim") or ":" in str(kind) and not (
                name == "cuda" and number.isdecimal()):
            raise ArgumentError(
                f"expected the device 'auto', 'cpu', 'cuda', 'cuda:N' or 'sim', found {kind!r}")
        for option, is_given, kinds in (("threads", threads is not None, ("cpu", "auto")),
                                        ("stream", stream is not None, ("cuda",)),
                                        ("check", check, ("sim",)), ("seed", seed, ("sim",))):
            if is_given and name not in kinds:
                raise ArgumentError(f"argument '{option}' is for '{kinds[0]}', not '{name}'")
        if name == "auto":
            known = Device.list()
            has_gpu = known[0].kind == "cuda" and not any(each.why_no_gpu for each in known)
            name = "cuda" if has_gpu else "cpu"
        # The device uses the stream for as long as it lives.
        self._stream = stream
        pointer = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream or 0))
        pointer = require_count("stream", pointer, most=2**63) or _DEFAULT_STREAM
        self._handle, info = _native.open_device(
            name, 0 if threads is None else require_count("threads", threads, 1),
            require_count("kind", int(number or 0)), pointer if name == "cuda" else 0, check,
            require_count("seed", seed, most=2**64 - 1))
        self.kind, self.ordinal, self.name, self.chip, self.processors, _ = info

    def __repr__(self) -> str:
        return f"<vyre.Device {self.kind}: {self.name}>"

    @staticmethod
    def list() -> "tuple[DeviceInfo, ...]":
        """The GPUs, then the CPU, then the simulator."""
        return tuple(DeviceInfo(*each) for each in _native.list_devices())

    def load(self, artifact: str | os.PathLike[str] | bytes) -> "Module":
        """Loads a `.vyre` file, or its bytes. It holds native code, so you must trust it."""
        if isinstance(artifact, (bytes, bytearray, memoryview)):
            return Module(self, bytes(artifact), "the artifact")
        try:
            data = Path(os.fsdecode(require_path("artifact", artifact))).read_bytes()
        except OSError as error:
            raise make_error(f"cannot read {artifact}: {error.strerror}", "io") from None
        return Module(self, data, os.fspath(artifact))

    def zeros(self, length: int, element: object) -> Array:
        if not (type := find_type(element)):
            raise ArgumentError(
                f"argument 'element': expected a type such as vyre.u32, found {element!r}")
        return Array(_native.zeros(self._handle, type.name, require_count("length", length)), self)

    def upload(self, values: object) -> Array:
        """Copies an array of the host's."""
        return Array(_native.upload(self._handle, values), self)

    def trim(self) -> None:
        """Frees the memory that is kept for later launches."""
        _native.trim(self._handle)


class Module:
    """An artifact on a device. `programs` maps each name to those of its parameters."""

    def __init__(self, device: Device, data: bytes, name: str) -> None:
        self.device = device
        self._handle, programs = _native.load(device._handle, data, name)
        self.programs = dict(programs)
        self._launchers: dict[str, _native.Handle] = {}

    def launch(self, program: str, /, *values: object, **named: object) -> None:
        """Runs a program to its end. Arguments bind by position or by name."""
        self._launch(program, values, named, None, None)

    def launch_with(self, program: str, arguments: dict[str, object], *,
                    grid: int | tuple[int, ...] | None = None,
                    workgroup: int | tuple[int, ...] | None = None) -> None:
        """The same for a core-level program, in a given shape."""
        self._launch(program, (), arguments, _to_shape("grid", grid),
                     _to_shape("workgroup", workgroup))

    def _launch(self, program: str, values: tuple[object, ...], named: dict[str, object],
                grid: tuple[int, ...] | None, workgroup: tuple[int, ...] | None) -> None:
        if program not in self._launchers:
            self._launchers[program] = _native.prepare(self._handle, program, [])
        names = self.programs[program]
        rest = names[len(values):]
        for name in named:
            if name not in rest:
                raise ArgumentError(f"argument '{name}' is given twice" if name in names else
                                    f"unknown argument '{name}'; '{program}' takes {names}")
        try:
            values += tuple([named[name] for name in rest])
        except KeyError as missing:
            raise ArgumentError(f"missing argument {missing}") from None
        _native.launch(self._launchers[program], values, grid, workgroup)


def _to_shape(name: str, sizes: int | tuple[int, ...] | None) -> tuple[int, ...] | None:
    if sizes is None:
        return None
    axes = tuple(sizes) if isinstance(sizes, Iterable) else (sizes,)
    if not 1 <= len(axes) <= 3:
        raise ArgumentError(f"argument '{name}': expected 1 to 3 axes, found {len(axes)}")
    return tuple(require_count(name, each, 1) for each in axes)


_defaults: dict[str, Device] = {}
os.register_at_fork(after_in_child=_defaults.clear)


def default_device(kind: str) -> Device:
    """The process's own device of that kind."""
    if kind not in _defaults:
        device = Device(kind)
        name = f"cuda:{device.ordinal}" if device.kind == "cuda" else device.kind
        _defaults[kind] = _defaults.setdefault(name, device)
    return _defaults[kind]


def as_device(device: Device | str) -> Device:
    return device if isinstance(device, Device) else default_device(device)


# The types whose instances are never on a GPU.
_host_types: set[type] = {int, float, bool}


def device_of(values: tuple[Any, ...]) -> Device:
    """Where the first array is that is not on the host, or else the CPU."""
    for value in values:
        if type(value) in _host_types:
            continue
        if isinstance(value, Array):
            if value.home.kind != "cpu":
                return value.home
        elif type(value).__module__ == "numpy" or not hasattr(type(value), "__dlpack_device__"):
            _host_types.add(type(value))
        elif (place := value.__dlpack_device__())[0] in (DLPACK_CUDA, DLPACK_CUDA_MANAGED):
            return default_device(f"cuda:{place[1]}")
    return default_device("cpu")
