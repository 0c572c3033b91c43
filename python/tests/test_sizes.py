"""The sizes of scratch arrays, which the runtime computes before the launch."""

import runpy
import textwrap

import numpy as np
import pytest

import vyre

HEAD = """\
import vyre
from vyre import *
def chunks(n, size):
    if size <= 0:
        return 0
    return (n + size - 1) // size
@vyre.program
def f(a: In[u32], n: int, m: i32, k: u32, flag: bool):
"""
ARGUMENTS = [(np.zeros(length, np.uint32), n, m, k, flag) for length, n, m, k, flag in (
    (0, 0, 0, 0, False), (50, 7, 3, 4, True), (9, -7, 2, 1, False), (33, 12, -5, 0, True),
    (1, -12, -4, 9, True))]


def define(folder, body):
    text = HEAD + textwrap.indent(body.replace("; ", "\n"), "    ")
    (path := folder / "case.py").write_text(text)
    return runpy.run_path(str(path))["f"]


@pytest.mark.parametrize("body", [
    "if k:;  return len(scratch(u8, len(a) // k)); return 0",
    "if n > 0:;  return len(scratch(u8, len(a) // n + len(a) % n)); return 0",
    "if k < 5:;  return 0; return len(scratch(f64, u64(k) - u64(5)))",
    "if n > 100:;  return len(scratch(u8, 1 << n + 30)); return 0",
    "if -9 < n < 9:;  return len(scratch(u8, n ** 2 << abs(n) // 9 * 40)); "
    "return 0",
    "return len(scratch(u8, len(a) // k if k else 3))",
    "size = 1; if flag and m:;  size = 20 + n // m + n % m; return len(scratch(f64, size))",
    "return len(scratch(u8, chunks(len(a), m) + chunks(40, n)))",
    "part = scratch(u8, 20 + n % 5); if k:;  part = part[len(part) // k:]; "
    "return len(scratch(u8, len(part) + len(a[2:-n])))",
    "return len(scratch(u8, (1 << len(a).bit_length()) + (n << 40).bit_length() + abs(m)))",
    "return len(scratch(u8, 2 ** k + n ** 2 + (-1) ** (k + 64)))",
    "if not k:;  return 0; work = Buckets(len(a) // k + 1, 0); count = 0; "
    "for item, _ in work:;  count += 1; return count"])
def test_sizes_may_come_from_branches_and_any_integers(tmp_path, device, body):
    program = define(tmp_path, body)
    for arguments in ARGUMENTS:
        assert program.on(device)(*arguments) == program.function(*arguments)


def test_a_division_by_zero_that_is_reached_is_a_fault_of_its_line(tmp_path, device):
    program = define(tmp_path, "size = len(a) // k; return len(scratch(u8, size))")
    with pytest.raises(vyre.Error, match="division by zero.*case.py:9"):
        program.on(device)(*ARGUMENTS[0])
