"""Runs `vyre-compile`, and keeps its artifacts on disk.

An entry appears by a rename, so processes need no lock: at worst two compile the same program.
"""

import contextlib
import hashlib
import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import _native
from .errors import CompileError, make_error

COMPILER = Path(__file__).with_name("bin") / "vyre-compile"
DEFAULT_CACHE_BYTES = 256 << 20
_OURS = re.compile(r"[0-9a-f]{64}\.(entry|\w+\.part)")
# These decide which libdevice the compiler takes.
_VARIABLES = ("VYRE_LIBDEVICE", "CUDA_ROOT", "CUDA_HOME", "CUDA_PATH")


@dataclass
class Compiled:
    artifact: bytes
    # The compiler's warnings and remarks.
    messages: str


def cache_folder() -> Path | None:
    if (given := os.environ.get("VYRE_CACHE_DIR")) is not None:
        return Path(given).expanduser() if given else None
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(base, "vyre") if os.path.isabs(base) else None


def _cache_limit() -> int:
    text = os.environ.get("VYRE_CACHE_BYTES") or str(DEFAULT_CACHE_BYTES)
    if not text.isdecimal():
        raise make_error(f"expected a number as VYRE_CACHE_BYTES, found {text!r}",
                         "invalid_argument")
    return int(text)


def _identify(tool: str | Path | None) -> object:
    return tool and ((status := os.stat(tool)).st_size, status.st_mtime_ns)


def _key(mlir: str, options: Sequence[str]) -> str:
    """The text holds the source's meaning, its lines and the constants that it captured."""
    processor = [each for each in _native.list_devices() if "--cpu=native" in options]
    facts = (mlir, tuple(options), _native.version, _identify(COMPILER), processor,
             _identify(shutil.which("ptxas")), [os.environ.get(name) for name in _VARIABLES],
             os.uname().machine)
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def _seal(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).digest()


def _read(path: Path) -> Compiled | None:
    try:
        data = path.read_bytes()
    except OSError:
        return None
    if data[:32] != _seal(path.stem, data[32:]):
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    messages, _, artifact = data[32:].partition(b"\0")
    return Compiled(artifact, messages.decode())


def _write(path: Path, compiled: Compiled) -> None:
    content = compiled.messages.encode() + b"\0" + compiled.artifact
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_whole(path, _seal(path.stem, content) + content)


def write_whole(path: Path, data: bytes) -> None:
    """Leaves the old file or the new one, and never a part."""
    part = path.with_name(f"{path.stem}.{os.urandom(8).hex()}.part")
    try:
        part.write_bytes(data)
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)


def _evict(folder: Path, limit: int) -> None:
    """Removes what has been unused for longest."""
    entries = []
    for entry in os.scandir(folder):
        with contextlib.suppress(OSError):
            if _OURS.fullmatch(entry.name):
                entries.append((entry.stat().st_mtime_ns, entry.stat().st_size, entry.path))
    for _, size, path in sorted(entries, reverse=True):
        limit -= size
        if limit < 0:
            Path(path).unlink(missing_ok=True)


def _run(mlir: str, options: Sequence[str]) -> Compiled:
    run = subprocess.run([COMPILER, "-", "-o", "-", *options], input=mlir.encode(),
                         capture_output=True)
    messages = run.stderr.decode(errors="replace").replace("\0", "")
    # Without ptxas a GPU's driver compiles the PTX, which is all the same to a caller.
    messages = re.sub(r"(?m)^vyre-compile: warning: ptxas is not.*\n", "", messages).strip()
    if run.returncode != 0:
        raise CompileError(messages or f"vyre-compile ended with the status {run.returncode}")
    return Compiled(run.stdout, messages)


def compile_program(mlir: str, options: Sequence[str]) -> Compiled:
    if not COMPILER.exists():
        raise make_error("this copy of Vyre has no compiler; it can only load artifacts",
                         "unavailable")
    folder, limit = cache_folder(), _cache_limit()
    if not folder:
        return _run(mlir, options)
    path = folder / f"{_key(mlir, options)}.entry"
    if not (compiled := _read(path)):
        compiled = _run(mlir, options)
        # A cache that cannot be written costs only time.
        with contextlib.suppress(OSError):
            _write(path, compiled)
            _evict(folder, limit)
    return compiled
