"""Builds the wheel and the source archive, as PEP 517 asks.

CMake makes the whole package, so this only packs it, and needs nothing from an index.
`VYRE_BUILD_DIR` names a build to use and to keep, as it does for the scripts.
"""

import base64
import hashlib
import io
import os
import re
import shutil
import subprocess
import sysconfig
import tarfile
import tempfile
import tomllib
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent.parent
# In a source archive the repository lies below pyproject.toml, and not above.
ROOT = HERE / "repository" if (HERE / "repository").is_dir() else HERE.parent
SOURCES = ("CMakeLists.txt LICENSE cmake docs examples gpu-runtime include io lib libraries "
           "offload python runtime simulator tools").split()
VERSION = re.findall(r"project\(Vyre VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
NAME = f"vyre-{VERSION}"


def _metadata() -> bytes:
    project = tomllib.loads((HERE / "pyproject.toml").read_text())["project"]
    return "".join(f"{line}\n" for line in [
        "Metadata-Version: 2.1", f"Name: {project['name']}", f"Version: {VERSION}",
        f"Summary: {project['description']}", f"License: {project['license']['text']}",
        f"Requires-Python: {project['requires-python']}",
        *(f"Requires-Dist: {each}" for each in project["dependencies"])]).encode()


def _build(folder: Path) -> Path:
    """Gives the package."""
    if not (folder / "CMakeCache.txt").exists():
        flags = [f"-DVYRE_{part}=OFF" for part in ("BUILD_TESTS", "BUILD_BENCHMARKS", "INSTALL")]
        # As in scripts/build, since these take the least time.
        faster = {"ninja": ["-GNinja"], "ccache": ["-DCMAKE_CXX_COMPILER_LAUNCHER=ccache"],
                  "clang++-22": [] if "CXX" in os.environ else [
                      "-DCMAKE_C_COMPILER=clang-22", "-DCMAKE_CXX_COMPILER=clang++-22"]}
        flags += [flag for tool in faster if shutil.which(tool) for flag in faster[tool]]
        flags += filter(None, os.environ.get("VYRE_CMAKE_FLAGS", "").splitlines())
        subprocess.run(["cmake", "-S", str(ROOT), "-B", str(folder), *flags], check=True)
    # A folder that another checkout has configured would give that one's code.
    elif not os.path.samefile(ROOT, re.findall(r"CMAKE_HOME_DIRECTORY:\w+=(.*)",
                                               (folder / "CMakeCache.txt").read_text())[0]):
        raise SystemExit(f"VYRE_BUILD_DIR is a build of other sources than {ROOT}")
    subprocess.run(["cmake", "--build", str(folder), "--target", "VyrePython", "--parallel",
                    str(len(os.sched_getaffinity(0)))], check=True)
    return folder / "python/vyre"


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: str | None = None) -> str:
    with tempfile.TemporaryDirectory() as temporary:
        package = _build(Path(os.environ.get("VYRE_BUILD_DIR") or temporary))
        files = {f"vyre/{path.relative_to(package)}": path.read_bytes()
                 for path in sorted(package.rglob("*"))
                 if path.is_file() and "__pycache__" not in path.parts}
    tag, info = "cp311-abi3-" + re.sub(r"\W", "_", sysconfig.get_platform()), f"{NAME}.dist-info"
    files[f"{info}/LICENSE"] = (ROOT / "LICENSE").read_bytes()
    files[f"{info}/METADATA"] = _metadata()
    files[f"{info}/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: vyre\nRoot-Is-Purelib: false\nTag: {tag}\n").encode()
    record = ""
    for path, data in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
        record += f"{path},sha256={digest},{len(data)}\n"
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()

    name = f"{NAME}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w") as wheel:
        for path, data in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (0o100755 if data.startswith(b"\x7fELF") else 0o100644) << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    def keep(entry: tarfile.TarInfo) -> tarfile.TarInfo | None:
        return None if Path(entry.name).name in ("__pycache__", "dist") else entry

    name = f"{NAME}.tar.gz"
    with tarfile.open(Path(sdist_directory, name), "w:gz") as archive:
        for source in ("pyproject.toml", "backend"):
            archive.add(HERE / source, f"{NAME}/{source}", filter=keep)
        for source in SOURCES:
            archive.add(ROOT / source, f"{NAME}/repository/{source}", filter=keep)
        entry = tarfile.TarInfo(f"{NAME}/PKG-INFO")
        entry.size = len(_metadata())
        archive.addfile(entry, io.BytesIO(_metadata()))
    return name
