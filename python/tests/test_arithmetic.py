"""Operators against Python's integers, and floats against NumPy."""

import itertools
import math
import operator
import shutil

import numpy as np
import pytest

import vyre
from vyre import In, Out, f32, f64, i8, i16, i32, i64, u8, u16, u32, u64

OPERATORS = [operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod,
             operator.and_, operator.or_, operator.xor, min, max,
             lambda x, y: x << (y & 7), lambda x, y: x >> (y & 7), lambda x, y: x ** (y & 3)]
COMPARISONS = [operator.lt, operator.le, operator.eq, operator.ne, operator.gt, operator.ge]


def corners(type):
    return [x for x in (type.min, type.min + 1, -7, -1, 0, 1, 3, 100, type.max - 1, type.max)
            if type.min <= x <= type.max]


def columns(first, second, pairs):
    return (np.array([pair[i] for pair in pairs], type.numpy_name)
            for i, type in enumerate((first, second)))


def needs_libdevice(device):
    if device.kind != "cpu" and not shutil.which("ptxas"):
        pytest.skip("the CUDA Toolkit has the maths functions")


@pytest.mark.parametrize("first, second, result", [
    (i8, i8, i8), (u8, u8, u8), (i32, i32, i32), (u32, u32, u32), (i64, i64, i64), (u64, u64, u64),
    (u8, i8, i16), (u32, i32, i64), (i16, u16, i32), (i64, u32, i64), (u16, u64, u64)], ids=str)
def test_integers_round_down_and_wrap(device, first, second, result):
    @vyre.program
    def operate(a: In[first], b: In[second], out: Out[i64]):
        for i, (x, y) in enumerate(vyre.forall(zip(a, b))):
            results = (x + y, x - y, x * y, x // y, x % y, x & y, x | y, x ^ y, min(x, y),
                       max(x, y), x << (y & 7), x >> (y & 7), x ** (y & 3))
            for k, value in enumerate(results):
                out[13 * i + k] = value

    assert np.promote_types(first.numpy_name, second.numpy_name) == result.numpy_name
    pairs = [(x, y) for x, y in itertools.product(corners(first), corners(second)) if y]
    out = np.zeros(13 * len(pairs), np.int64)
    operate.on(device)(*columns(first, second, pairs), out)
    assert out.tolist() == [i64.wrap(result.wrap(op(x, y))) for x, y in pairs for op in OPERATORS]


@pytest.mark.parametrize("first, second", [(u32, i32), (u64, i64), (i8, u64), (u8, u8)], ids=str)
def test_integers_compare_by_value(device, first, second):
    @vyre.program
    def compare(a: In[first], b: In[second], out: Out[bool]):
        for i, (x, y) in enumerate(vyre.forall(zip(a, b))):
            for k, value in enumerate((x < y, x <= y, x == y, x != y, x > y, x >= y, x == -1,
                                       x < 300, y < 2**64, y >= 2**63)):
                out[10 * i + k] = value

    pairs = list(itertools.product(corners(first), corners(second)))
    out = np.zeros(10 * len(pairs), bool)
    compare.on(device)(*columns(first, second, pairs), out)
    assert out.tolist() == [each for x, y in pairs for each in (
        *(op(x, y) for op in COMPARISONS), x == -1, x < 300, y < 2**64, y >= 2**63)]


def test_the_rules_of_the_guide(device):
    needs_libdevice(device)

    @vyre.program
    def rules(byte: u8, word: u32, n: int, real: f64):
        return (byte + 1, byte + 300, word - 1, word + n, word * -1, n // 2, n % 2, n * 2**62,
                word + 1 << 32, u8(n), i32(real), u32(-real), word / 2, byte ** -1, -byte, ~word)

    assert rules.on(device)(255, 0, -7, 1e12) == (
        0, 555, 2**32 - 1, -7, 0, -4, 1, i64.wrap(-7 * 2**62), 0, 249, 2**31 - 1, 0, 0.0,
        pytest.approx(1 / 255), 1, 2**32 - 1)


@pytest.mark.parametrize("type", [vyre.f16, f32, f64], ids=str)
def test_floats_are_numpys(device, type):
    needs_libdevice(device)

    @vyre.program
    def operate(a: In[type], b: In[type], out: Out[type]):
        for i, (x, y) in enumerate(vyre.forall(zip(a, b))):
            for k, value in enumerate((x + y, x * 0.1, x / y, x // y, x % y, -x, abs(x), min(x, y),
                                       max(x, y), np.sqrt(x), x < y, x != y, np.floor(x))):
                out[13 * i + k] = value

    values = [-math.inf, -7.5, -2, 0, 0.1, 3, 9.75, math.inf, math.nan]
    x, y = columns(type, type, list(itertools.product(values, values)))
    out = np.zeros((len(x), 13), x.dtype)
    operate.on(device)(x, y, out)
    with np.errstate(all="ignore"):
        expected = (x + y, x * x.dtype.type(0.1), x / y, x // y, x % y, -x, abs(x),
                    np.minimum(x, y), np.maximum(x, y), np.sqrt(x), x < y, x != y, np.floor(x))
    np.testing.assert_array_equal(out, np.array(expected, x.dtype).T)


def test_maths(device):
    needs_libdevice(device)

    @vyre.program
    def functions(x: f64):
        return (math.exp(x), math.log(x, 3), math.atan2(x, 2), np.arcsinh(x), x ** 1.5,
                math.erf(x) * math.pi, math.copysign(2, -x), 1e-7 * x, float("inf") * x,
                float(vyre.bf16(x)) // 1)

    found = functions.on(device)(0.7)
    assert found[:-1] == pytest.approx((
        math.exp(0.7), math.log(0.7, 3), math.atan2(0.7, 2), math.asinh(0.7), 0.7 ** 1.5,
        math.erf(0.7) * math.pi, -2, 7e-8, math.inf), rel=1e-14)
    assert found[-1] == 0


def test_a_declared_type_stays_and_never_wraps_a_wider_value(device):
    @vyre.program
    def narrow(n: int):
        byte: u8 = 200
        byte += u8(100)
        first = byte
        byte = n
        return first, byte

    assert narrow.on(device)(255) == (44, 255)
    with pytest.raises(vyre.Error, match="the value of 'byte' does not fit u8"):
        narrow.on(device)(256)
