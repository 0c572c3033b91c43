"""A wheel and a git URL, each installed and used outside the checkout."""

import os
import re
import shutil
import sys
import tarfile

import pytest
from support import BUILD, ROOT, run

import vyre

# Nothing but the installed package may be found, and pip may ask no index.
ALONE = {"PYTHONPATH": "", "PIP_NO_INDEX": "1", "PIP_DISABLE_PIP_VERSION_CHECK": "1",
         "PIP_NO_CACHE_DIR": "1", "PYTHONDONTWRITEBYTECODE": "1", "VYRE_BUILD_DIR": ""}


@pytest.fixture
def finished_cmake(tmp_path):
    """Stands for CMake, whose build from cold takes minutes. It gives this build's package."""
    (script := tmp_path / "tools/cmake").parent.mkdir()
    script.write_text(f"""#!/bin/sh
        if [ "$1" = -S ]; then test -f "$2/python/native/Module.cpp"; exit; fi
        # Other tests may be writing to __pycache__.
        tar -C "{BUILD}" --exclude=__pycache__ --warning=no-file-changed -c python/vyre |
            tar -C "$2" -x
        """)
    script.chmod(0o755)
    return {**ALONE, "PATH": f"{script.parent}:{os.environ['PATH']}"}


def install_and_try(folder, source, variables):
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", folder / "venv")
    python = folder / "venv/bin/python"
    run(python, "-m", "pip", "install", source, **variables)
    shutil.copy(ROOT / "examples/python/histogram.py", folder)
    assert run(python, "histogram.py", cwd=folder, VYRE_CACHE_DIR="", **ALONE).startswith(
        "[1 0 3 1]\n[2 0 6 2]\n")
    printed = run(python, "-c", "import importlib.metadata as m, vyre;"
                  "print(vyre.__file__, m.version('vyre'), vyre.Graph([(0, 1)]).triangles())",
                  cwd=folder, **ALONE)
    # An empty or a relative entry would have the loader search the current folder.
    [package] = folder.glob("venv/lib/*/site-packages/vyre")
    tags = run("readelf", "--dynamic", package / "bin/vyre-compile", *package.glob("*.so"))
    for paths in re.findall(r"\(R(?:UN)?PATH\).*\[(.*)\]", tags):
        assert all(path.startswith(("/", "$ORIGIN")) for path in paths.split(":"))
    assert printed.startswith(str(folder)) and printed.endswith(f" {vyre.__version__} 0\n")


def test_a_wheel(tmp_path):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT / "python",
        **{**ALONE, "VYRE_BUILD_DIR": str(BUILD)})
    [wheel] = tmp_path.glob("vyre-*-cp311-abi3-*.whl")
    install_and_try(tmp_path, wheel, ALONE)


def test_a_git_url(tmp_path, finished_cmake):
    # The repository is made of the files as they are, which need not be committed.
    git = ["git", f"--git-dir={tmp_path}/vyre.git", f"--work-tree={ROOT}", "-C", ROOT]
    run("git", "init", "--bare", "--initial-branch=main", tmp_path / "vyre.git")
    run(*git, "add", "CMakeLists.txt", "LICENSE", "python")
    run(*git, "-c", "user.name=Test", "-c", "user.email=test@invalid", "commit", "-m", "Test")
    install_and_try(tmp_path, f"git+file://{tmp_path}/vyre.git#subdirectory=python", finished_cmake)


def test_a_source_archive_has_all_that_cmake_needs(tmp_path):
    name = run(sys.executable, "-B", "-c", "import sys, vyre_backend as b;"
               "print(b.build_sdist(sys.argv[1]))", tmp_path, cwd=ROOT / "python/backend").strip()
    with tarfile.open(tmp_path / name) as archive:
        archive.extractall(tmp_path)
    [backend] = tmp_path.glob("*/backend")
    # The real CMake configures, and Ninja only says what it would do.
    (script := tmp_path / "cmake").write_text(
        f'#!/bin/sh\n[ "$1" = -S ] || set -- "$@" -- -n\nexec {shutil.which("cmake")} "$@"\n')
    script.chmod(0o755)
    printed = run(sys.executable, "-c", "import pathlib, vyre_backend as b;"
                  f"b._build(pathlib.Path('{tmp_path}/build'))", cwd=backend,
                  PATH=f"{tmp_path}:{os.environ['PATH']}")
    assert "Build files have been written" in printed
