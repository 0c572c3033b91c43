"""What the tests share."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import scipy.sparse

import vyre

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(vyre.__file__).resolve().parents[2]
sys.path.append(str(ROOT / "examples/python"))


class Numbers(list):
    """An array whose elements are Python's own numbers, so that a reference never wraps."""

    def fill(self, value):
        self[:] = [value] * len(self)


def agrees(device, program, *arguments):
    """Compares a program's arrays and result with those of its function in plain Python."""
    plain = [Numbers(each.tolist()) if isinstance(each, np.ndarray) else each for each in arguments]
    own = [each.copy() if isinstance(each, np.ndarray) else each for each in arguments]
    expected, found = program.function(*plain), program.on(device)(*own)
    for wanted, got in zip([*plain, expected], [*own, found]):
        if np.asarray(got).dtype.kind == "f":
            np.testing.assert_allclose(got, wanted, rtol=1e-12)
        else:
            assert (got.tolist() if isinstance(got, np.ndarray) else got) == wanted
    return found


def random_matrix(nodes=150, edges=500, seed=1, symmetric=False):
    random = np.random.default_rng(seed)
    ends = random.integers(nodes, size=(2, edges))
    matrix = scipy.sparse.csr_matrix((random.integers(1, 50, edges), tuple(ends)), (nodes, nodes))
    return matrix + matrix.T if symmetric else matrix


def rows_of(matrix):
    return matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32)


def run(*command, cwd=None, **variables):
    done = subprocess.run([*map(str, command)], cwd=cwd, env={**os.environ, **variables},
                          capture_output=True, text=True, timeout=500)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def run_script(folder, text, **variables):
    script = folder / "script.py"
    script.write_text(textwrap.dedent(text))
    return run(sys.executable, "-B", script, cwd=folder, **variables)
