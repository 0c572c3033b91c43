"""Refusals, faults and races name the Python line, which each case marks."""

import runpy
import textwrap

import numpy as np
import pytest

import vyre

HEAD = """\
import numpy as np
import vyre
from vyre import *
TABLE, LIST = np.arange(3), [1, 2]
def recurse(x): return recurse(x - 1) if x else 0
@vyre.program
def f(a: In[u32], b: InOut[u32], c: Out[f32], n: int):
"""


def define(folder, body):
    text = HEAD + textwrap.indent(body.replace("; ", "\n"), "    ") + "\n"
    (path := folder / "case.py").write_text(text)
    line = next(i for i, each in enumerate(text.split("\n"), 1) if each.endswith("#"))
    return runpy.run_path(str(path))["f"], f"case.py:{line}:"


def launch(program, device="cpu"):
    program.on(device)(np.arange(64, dtype=np.uint32), np.zeros(64, np.uint32),
                       np.zeros(64, np.float32), 0)


@pytest.mark.parametrize("body, reason", [
    ("print(n)#", "cannot call 'print'"),
    ("c[0] = np.round(n)#", "cannot call 'a?round"),
    ("b[:] = a#", "copy another in a loop"),
    ("x = [i for i in a]#", "cannot have a list comprehension"),
    ("try:#;  pass; finally:;  pass", "cannot have 'try'"),
    ("global n2#", "cannot have 'global'"),
    ("a[0] = 1#", "'a' is vyre.In, and cannot be written"),
    ("b[0] = int(c[0])#", "'c' is vyre.Out, and cannot be read"),
    ("b[0] = n / 2#", "would cut off an f64"),
    ("b[0] = -1#", "-1 does not fit 'b'"),
    ("x: u32 = 0; x = 0.5#", "'x' is of u32, and would cut off a float"),
    ("b[n / 2] = 1#", "expected an integer as an index"),
    ("b[0, 1] = 1#", "one dimension"),
    ("b[0] = a + 1#", "expected a number, found an array of u32"),
    ("b[0] = TABLE[n]#", "pass an array as an argument"),
    ("for x in LIST: pass#", "pass it as an argument"),
    ("b[0] = u64(n) + i32(n)#", "no integer holds both u64 and i32"),
    ("b[0] = nothing#", "'nothing' is not defined"),
    ("b[0] = recurse(n)#", "'recurse' is recursive"),
    ("b[0] = len(a, b)#", r"cannot call len\(an array of u32, an array of u32\)"),
    ("if n:;  x = 1; b[0] = x#", "'x' is not assigned on every path"),
    ("x = 1; if n:;  x = a; b[0] = x#", "an array of u32 on one path, and an int on another"),
    ("for i in range(n):;  x = i; b[0] = x#", "'x' is first assigned in the loop"),
    ("while True:;  if n: break;  x = 1;  if a[0]: break; b[0] = x#", "'x' is first assigned"),
    ("x = 0; for i in forall(n):;  x = i; b[0] = x#", "'x' is assigned in the parallel loop"),
    ("x = 0; for i in forall(n):;  x += 1;  b[i] = x#", "'x' cannot be read in this parallel"),
    ("x = 1; for i in forall(n):;  x *= 2#", "may only combine values into it"),
    ("for i in forall(n):;  if i: break#", "none can end it"),
    ("for i in forall(n):;  for j in forall(n): pass#", "cannot stand in another"),
    ("for i in forall(n):;  x = scratch(u32, 4)#", "an item cannot make an array"),
    ("q = Queue(u32, 9); for x in forall(q):;  q.push(x)#", "push to 'q', so its length"),
    ("q = Queue(u32, 9); q.append(1)#", "has no 'append' in a program, but 'push'"),
    ("w = Buckets(9, 0); for x, p in w:;  w.put(x, 1)#", "'put' must stand in a loop over"),
    ("x = b; for i in range(n):;  y = scratch(u32, 9);  y[0] = x[0]#;  x = y", "same memory"),
    ("def g(x):#;  if x: return 1; b[0] = g(n)", "returns a value on some paths only"),
    ("x = scratch(u32, a[0])#; b[0] = x[1]", "compute before the launch"),
])
def test_refusals(tmp_path, body, reason):
    program, place = define(tmp_path, body)
    with pytest.raises(vyre.CompileError, match=reason) as raised:
        launch(program)
    assert place in str(raised.value)


@pytest.mark.parametrize("body, reason", [
    ("for i in forall(len(a)):;  b[i] = a[i + 1]#", "load from 'a' is out of bounds: index 64"),
    ("b[n - 1] = 1#", "store to 'b' is out of bounds"),
    ("b[n + 2**32] = 1#", "store to 'b' is out of bounds"),
    ("spare = scratch(u8, 3); b[0] = spare[a[5]]#", "'spare' is out of bounds: index 5, length 3"),
    ("def g(x):;  return a[3] // x#; b[0] = g(n)", "division by zero"),
    ("assert n > 0, 'n must be {} positive'#", "n must be { } positive"),
    ("if a[1]:;  assert n > 0#", "assert n > 0"),
    ("if n:;  x = 1; else:;  raise ValueError('none')#; b[0] = x", r"ValueError\('none'\)"),
    ("q = Queue(u32, 9); for x in forall(a): q.push(x); b[0] = len(q)#", "more was pushed to 'q'"),
    ("q = Queue(u32, 9); b[0] = q.pop()#", "which is empty"),
    ("q = Queue(u32, 9); q.push(1); r = q if a[1] else Queue(u32, 9); "
     "for x in forall(q):#;  r.push(x)", "pushed to the queue that their loop runs over"),
    ("b[0] = max(a[:n])#", r"max\(\) of nothing"),
    ("b[0] = 2 ** (n - 1)#", "negative power"),
    ("for i in range(0, 5, n): b[i] = 1#", "step of a range is zero"),
    ("atomic_min(b, 0, n + 2**32)#", "does not fit u32"),
])
def test_faults(tmp_path, device, body, reason):
    program, place = define(tmp_path, body)
    with pytest.raises(vyre.Error, match=reason) as raised:
        launch(program, device)
    assert place in str(raised.value) and raised.value.kind != "compile"


def test_an_assertion_that_is_not_reached_is_not_checked(tmp_path, device):
    program, _ = define(tmp_path, "if n == 0: return#; assert n > 0")
    launch(program, device)


def test_a_race_names_its_line(tmp_path):
    program, place = define(tmp_path, "for i in forall(len(a)):;  b[i // 2] = a[i]#")
    with pytest.raises(vyre.Error, match="race") as raised:
        launch(program, vyre.Device("sim", check=True))
    assert place in str(raised.value) and "'b'" in str(raised.value)
    assert raised.value.kind == "check"


def test_the_compilers_warnings_come_from_the_cache_too(tmp_path):
    body = "for x in forall(a):;  atomic_add(b, x, 1);  c[x] = b[x]#"
    for _ in range(2):
        program, place = define(tmp_path, body)
        with pytest.warns(RuntimeWarning, match=f"{place}.*may race"):
            launch(program)


def test_a_parameter_needs_a_type():
    @vyre.program
    def bare(values):
        pass

    with pytest.raises(vyre.CompileError, match="test_errors.py:.*annotation of 'values'"):
        bare(1)


def test_a_function_needs_its_text():
    scope = {}
    exec("def f(): pass", scope)
    with pytest.raises(vyre.CompileError, match="has not kept the text of 'f'"):
        vyre.program(scope["f"])
