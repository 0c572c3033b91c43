"""Rows are shared among threads only where their elements cannot race."""

import runpy
import textwrap
import warnings

import numpy as np
import pytest
from scipy.sparse import csgraph
from support import agrees, random_matrix, rows_of

import vyre
from vyre import In, InOut, i32, i64, u32

# Each of the items has a row of WIDTH edges.
ITEMS, WIDTH = 3, 300
HEAD = f"""\
import vyre
from vyre import *
W = {WIDTH}
def mark(array, k): array[k] = 1
@vyre.program
def f(offsets: In[u32], keys: In[u32], wide: In[i64], out: InOut[i32]):
    seen, other, flags = Bitset(len(out)), Bitset(len(out)), scratch(u32, len(out))
    for i in forall(len(offsets) - 1):
"""


def define(folder, body):
    text = HEAD + textwrap.indent(body.replace("; ", "\n"), " " * 8)
    (path := folder / "case.py").write_text(text)
    return runpy.run_path(str(path))["f"]


def check(device, program):
    """Keys repeat within a row, and never among rows."""
    edges = np.arange(ITEMS * WIDTH)
    keys = edges // WIDTH * WIDTH + edges * 7 % 40
    inputs = np.arange(ITEMS + 1, dtype=np.uint32) * WIDTH, keys.astype(np.uint32), keys
    found, expected = np.zeros((2, 2 * len(edges) + 2), np.int32)
    program.on(device)(*inputs, found)
    program.function(*(each.tolist() for each in inputs), expected)
    assert found.tolist() == expected.tolist()


def in_row(body):
    return "for e in row(offsets, i):;  " + body.replace("; ", ";  ")


@pytest.mark.parametrize("body", [
    "out[keys[e]] = 1",
    "mark(out, wide[e])",
    "out[e // 2] = i",
    "out[i * W + int(u8(e))] = 1",
    "out[min(e, i * W + 5)] = 1",
    "out[i * W + (e - e)] = 1",
    "out[i * W + e * 0] = 1",
    "out[e] = 1; out[keys[e]] = 1",
    "out[e] = out[i * W]",
    "out[e + i] = 1; out[1:][e + i] = 1",
    "out[keys[e]:][0] = 1",
    "for k in range(2):;  out[e + i + k] = 1",
    "for k in range(e % 3):;  out[i * W + k] = 1",
    "if keys[e] not in seen:;  out[keys[e]] = 1",
    "if not seen.insert(keys[e]):;  out[keys[e]] = 1",
    "if seen.insert(e):;  out[keys[e]] = 1",
    "if seen.insert(keys[e]):;  out[keys[e] // 2] = 1",
    "if seen.insert(keys[e]) or e > 0:;  out[keys[e]] = 1",
    "if seen.insert(keys[e]):;  out[keys[e]] = 1;  seen.discard(keys[e])",
    "if seen.insert(keys[e]):;  out[keys[e]] = 1; if other.insert(keys[e]):;  out[keys[e]] = 1",
    "if (seen if e % 3 else other).insert(keys[e]):;  out[keys[e]] = 1",
    "if atomic_cas(flags, keys[e], 0, 1) == 1:;  out[keys[e]] = 1",
    "if atomic_cas(flags, keys[e], 0, 1) != 0:;  out[keys[e]] = 1",
    "if atomic_cas(flags, keys[e], 0, e % 3) == 0:;  out[keys[e]] = 1",
    "if atomic_cas(flags, keys[e], 0, 1) == 0:;  out[keys[e]] = 1; atomic_store(flags, keys[e], 0)",
    "out[e] = 0; atomic_and(out, keys[e], 0)"])
def test_a_row_whose_writes_may_collide_has_one_thread(tmp_path, device, body):
    program = define(tmp_path, in_row(body))
    assert "vyre.expand" not in program.mlir
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s).*may race" if "atomic" in body else "$")
        check(device, program)


@pytest.mark.parametrize("body", [
    "out[e] = keys[e]",
    "out[2 * e + 1] = out[2 * e + 1] + 5",
    "out[len(keys) - 1 - e] = i",
    "out[1:][e] = 3",
    "out[e] += 2; out[e] *= 3",
    "out[keys[e]] += 1",
    "atomic_store(out, keys[e], 1)",
    "if seen.insert(keys[e]):;  out[keys[e]] = out[keys[e]] + 1",
    "if seen.insert(k := wide[e]):;  mark(out, 2 * k)",
    "if atomic_cas(flags, keys[e], 0, i + 1) == 0:;  out[keys[e]] = i",
    "if 0 != atomic_cas(flags, keys[e], 0, 1):;  continue; out[keys[e]] = i",
    "if len(flags[1:]) and Bitset(flags[1:]).insert(keys[e]):;  out[keys[e]] = 1",
    pytest.param("ok = seen.insert(keys[e]); " + "ok = ok and i < 2; " * 40
                 + "if ok:;  out[keys[e]] = 1", id="a long chain"),
    "if not seen.insert(keys[e]):;  continue; out[keys[e]] = i",
    "if keys[e] not in seen and seen.insert(keys[e]) and i < 2:;  out[keys[e]] = 4",
    "if keys[e] % 2 or not seen.insert(keys[e]):;  continue; out[keys[e]] = 4",
    "if seen.insert(keys[e]):;  out[keys[e]] = out[i * W + 50] + 1"])
def test_a_row_whose_writes_cannot_collide_is_shared(tmp_path, device, body):
    program = define(tmp_path, in_row(body))
    assert "vyre.expand" in program.mlir
    check(device, program)


@pytest.mark.filterwarnings("ignore:(?s).*may race with an atomic access")
@pytest.mark.parametrize("body", [
    "flags[i] = i + 1; out[flags[i]] = 1; flags[i] = 0; out[flags[i]] += 1",
    "k = i + 1; at = lambda: k; out[at()] = 1; k = 0; out[at()] += 1"])
def test_an_update_is_atomic_though_its_text_was_assigned(tmp_path, device, body):
    check(device, define(tmp_path, body))


def test_an_update_of_what_the_item_has_assigned_is_plain(tmp_path, device):
    program = define(tmp_path, "k = keys[i * W]; out[k + 1] = 2; out[keys[i * W] + 1] += 1")
    assert "vyre.atomic" not in program.mlir
    check(device, program)


def test_a_row_with_one_thread_can_put(device):
    @vyre.program
    def search(offsets: In[u32], targets: In[u32], weights: In[i64], distances: InOut[u32],
               parities: InOut[i32]):
        waiting = vyre.Buckets(len(distances), 0)
        for node, start in waiting:
            for edge in vyre.row(offsets, node):
                parities[2 * node + targets[edge] % 2] = 1
                distance = start + weights[edge]
                if distance < vyre.atomic_min(distances, targets[edge], distance):
                    waiting.put(targets[edge], distance)

    matrix = random_matrix(nodes=40, edges=300)
    distances = np.array([0] + [vyre.UNREACHED] * 39, np.uint32)
    arguments = (*rows_of(matrix), matrix.data.astype(np.int64), distances, np.zeros(80, np.int32))
    agrees(device, search, *arguments)
    search.on(device)(*arguments)
    assert (distances == csgraph.dijkstra(matrix, indices=0)).all()


@pytest.mark.parametrize("body", [
    "out[2 * i] += 1; out[2 * i + 1] = out[2 * i]",
    "for k in range(3):;  out[3 * i + keys[k] % 3] += 1; out[3 * i] *= 2",
    "for e in range(offsets[i], offsets[i + 1]):;  out[e] += 1;  mark(out, e)",
    "out[i] = 5; for e in row(offsets, i):;  reduce_add(out, i, 1)",
    "if i:;  for e in row(offsets, i):;   out[e] += i;   out[e] *= 2"])
def test_an_items_own_elements_bring_no_warning(tmp_path, device, body):
    check(device, define(tmp_path, body))


@pytest.mark.parametrize("body", [
    "out[keys[i]] -= 1; if out[keys[i]] == 0:;  seen.add(i)",
    "out[i // 2] += 1; if out[i // 2]:;  seen.add(i)",
    "out[2 * i] += 1; if out[keys[i]]:;  seen.add(i)"])
def test_elements_that_items_may_share_bring_a_warning(tmp_path, body):
    with pytest.warns(RuntimeWarning, match="case.py:10:.*may race"):
        check(vyre.Device("cpu", threads=1), define(tmp_path, body))
