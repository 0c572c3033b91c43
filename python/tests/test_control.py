"""Branches, loops and helpers mean what they do in plain Python."""

import math

import numpy as np
import pytest
from support import agrees

import vyre
from vyre import In, InOut, Out, f64, i32, i64, u8, u32, u64

VALUES = np.random.default_rng(0).integers(-40, 90, 37).astype(np.int64)
programs = []


def case(function):
    programs.append(vyre.program(function))
    return function


@case
def branches(a: In[i64], out: InOut[i64]):
    for i in vyre.forall(len(a)):
        x = a[i]
        if x < 0:
            y = -x
        elif 10 <= x < 50 and not x % 2:
            y = 7
        elif x in (1, 3, 55) or i == 5:
            continue
        else:
            y = x if x > 70 else (x and i) or 3
        out[i] = y


@case
def exits(a: In[i64], out: InOut[i64]):
    for i in vyre.forall(len(a)):
        total = 0
        for j in range(i, len(a)):
            if a[j] < 0:
                if a[j] % 2:
                    continue
                if j > i + 3:
                    break
                total -= 1
            total += a[j]
        else:
            total += 1000
        out[i] = total


@case
def nested_exits(a: In[i64], out: InOut[i64]):
    for i in range(len(a)):
        j = 0
        while j < i:
            j += 1
            if a[j] == a[i] + 1:
                return i, j
            if a[j] > 80:
                break
        else:
            continue
        out[i] = j
    return -1, -1


@case
def endless(a: In[i64], out: InOut[i64]):
    for i in vyre.forall(len(a)):
        x, steps = abs(a[i]) + 1, 0
        while True:
            last = x
            if x % 2 == 0:
                x //= 2
                steps += 1
                continue
            if x == 1:
                break
            x = 3 * x + 1
        out[i] = steps * 10 + last


@case
def ranges(a: In[i64], out: InOut[i64]):
    for i in vyre.forall(1, len(a) - 1, 2):
        total = 0
        for j in range(a[i], a[i + 1], 3):
            total += j
        for j in range(a[i], a[i - 1], -7):
            total = total * 2 - j
        for j in range(a[i - 1], a[i], a[i + 1] % 5 - 2 or 9):
            total += j * j
        for j in reversed(range(-2, i)):
            total = total // 2 + j
        out[i] = total
    for i in vyre.forall(-3, min(len(a), 3) - 3):
        out[i + 3] += i


@case
def iterables(a: In[i64], out: InOut[i64]):
    for i, x in enumerate(vyre.forall(a)):
        out[i] = x * i
    for i, (x, y) in vyre.forall(enumerate(zip(a, a[1:]), 1)):
        out[i] += x - y
    total = 0
    for step, (dx, dy) in enumerate(((0, 1), (-1, 2), (5, 5))):
        for x in a[step:-dy]:
            total += x * dx
    for x in a[len(a) - 50:100]:
        total -= x
    return total, (a[-1] if len(a) else 0)


@case
def folds(a: In[i64], out: InOut[i64]):
    for i in vyre.forall(len(a)):
        out[i] = (sum(x * j for j, x in enumerate(a[:i]) if x > 0) + max(a[i:]) - min(a[:i + 1])
                  + 1000 * any(x == a[i] for x in a[:i]) + all(x < 85 for x in a[i:])
                  + max((a[j] for j in vyre.row(0, i) if a[j] < 0), default=5))
    return (sum(x for x in vyre.forall(a) for _ in range(2)),
            min((a[i] * 0.5 for i in vyre.forall(len(a))), default=-1.0),
            any(x == 7 for x in vyre.forall(a)), all(x < 100 for x in vyre.forall(a)))


@case
def accumulators(a: In[i64], out: InOut[i64]):
    total, half, least, bits, found, count = 5, 0, 1000, 0, False, 0
    for x in vyre.forall(a):
        total -= x
        half += x / 2
        least = min(x, least)
        for k in range(3):
            bits ^= x << k
        if x > 80:
            found = True
        count = count + (x > 0)
    return total, half, least, bits, found, count


def gcd(x, y):
    while y:
        x, y = y, x % y
    return x


def find(values, wanted, start=0, *, missing=-1):
    for i in range(start, len(values)):
        if values[i] == wanted:
            return i
    return missing


def scale(values: InOut[i64], factor: i32) -> None:
    for i in vyre.forall(len(values)):
        values[i] *= factor


def sign_and_size(x):
    if x == 0:
        return 0, 0
    while True:
        if x < 0:
            return -1, -x
        return 1, x


twice, thrice = (lambda x: 2 * x), (lambda x: 3 * x)


@case
def helpers(a: In[i64], out: InOut[i64]):
    offset = len(a)

    def shifted(x, by=2):
        return x + offset * by

    for i in vyre.forall(len(a)):
        sign, size = sign_and_size(a[i])
        out[i] = (gcd(size, 12) * sign + find(a, a[i] + 1, i, missing=-9) + shifted(i)
                  + (lambda x: x * i)(3) + twice(i) * thrice(sign))
    offset = 1
    scale(out, shifted(1))


@case
def swaps(a: In[i64], out: InOut[i64]):
    old, new = vyre.scratch(i64, len(a)), vyre.scratch(i64, len(a))
    for i in vyre.forall(len(a)):
        old[i] = a[i]
    changed = True
    while changed:
        changed = False
        for i in vyre.forall(len(a)):
            new[i] = max(old[i], old[i - 1] - 9) if i > 0 else old[i]
            if new[i] != old[i]:
                changed = True
        old, new = new, old
    for i in vyre.forall(len(a)):
        out[i] = (a if i % 2 else old)[i]


@case
def queue_that_grows(a: In[i64], out: InOut[i64]):
    queue = vyre.Queue(i64, 200)
    queue.push(len(a) + 20)
    total = 0
    for position, x in enumerate(queue):
        total += position * x
        if x > 2:
            queue.push(x // 2)
            queue.push(x // 3)
    while queue:
        total = total * 3 % 1001 + queue[-1] + queue[0] + queue.pop()
    return total


@case
def sets(a: In[i64], out: InOut[i64]):
    seen, distinct = vyre.Bitset(130), vyre.Queue(u8, len(a))
    for x in vyre.forall(a):
        if seen.insert(x + 40):
            distinct.push(x + 40)
    total = order = 0
    for x in vyre.forall(distinct):
        total += int(x)
    seen.add(129)
    for x in vyre.forall(a[:5]):
        seen.discard(x + 40)
    for member in seen:
        order = (order * 7 + member) % 10007
    members = sum(member for member in vyre.forall(seen))
    for i in vyre.forall(len(a)):
        out[i] = (a[i] + 41 in seen) + 2 * (i not in seen)
    seen.clear()
    return len(distinct), total, order, members, sum(1 for _ in seen)


@case
def shared_elements(a: In[i64], out: InOut[i64]):
    for i in vyre.forall(len(a)):
        out[a[i] % 3] += i
        out[5] -= 1
    for i in vyre.forall(len(a) // 2):
        out[2 * i] = 0
        for j in range(i):
            out[2 * i] += a[j]
    for i in vyre.forall(len(a)):
        out[i] = a[i]
        for j in vyre.row(0, i):
            out[i] += j


@case
def rows(a: In[i64], out: InOut[i64]):
    for i in vyre.forall(len(a)):
        if a[i] < 0:
            continue
        weight, pair = a[i] % 7, (i, 2)
        if i % 3:
            for j in vyre.row(i // 2, i):
                if j == 4:
                    continue
                vyre.reduce_add(out, j, weight * pair[0] + pair[1])
        else:
            for j in vyre.row(i, len(a)):
                vyre.reduce_add(out, j, 1)


def raise_to(values, i, x):
    if x > values[i]:
        values[i] = x


@case
def rows_whose_elements_meet(a: In[i64], out: InOut[i64]):
    table = vyre.scratch(i64, 3 * len(a))
    for i in vyre.forall(len(a)):
        for j in vyre.row(0, i):
            out[i] = out[i] + a[j]
    for i in vyre.forall(len(a)):
        if i % 2:
            for j in vyre.row(0, i):
                raise_to(out, i, 40 * a[j])
    for i in vyre.forall(len(a)):
        for j in vyre.row(0, i):
            if a[j] > 70:
                table[3 * i + 1] = 5
    for i in vyre.forall(len(a)):
        for j in vyre.row(0, i):
            table[3 * i + a[j] % 3] = table[3 * i + a[j] % 3] + 1
    return sum(k * x for k, x in enumerate(table))


@case
def own_and_other_elements(a: In[i64], out: InOut[i64]):
    for i in vyre.forall(len(a)):
        out[i] += a[i]
        out[a[i] % len(a)] -= 2
    for i in vyre.forall(len(a)):
        out[i] += 1
        for j in vyre.row(0, i):
            vyre.reduce_add(out, j, 3)
    for i in vyre.forall(len(a) // 2):
        if a[i] > 0:
            out[2 * i] = 1
        else:
            out[2 * i] = 2
        out[2 * i] += i


@case
def scratch_that_is_not_reached(a: In[i64], out: InOut[i64]):
    if len(a) < 20:
        return 0
    marks = vyre.Bitset(8 * (len(a) - 20))
    return len(vyre.scratch(u8, len(a) - 20)) + marks.insert(3)


@case
def literals_widen(a: In[i64], out: InOut[i64]):
    big, real, best, flag = 1, 0, 0, False
    for x in a:
        big = big * 3 % 2**50
        real += x * 0.25
        if x > 50:
            best = x / 8
        flag += x > 0
    chosen = 1
    if len(a) > 3:
        chosen = 2**40
    return big, real, best, flag, chosen


@case
def counters_are_ints(a: In[i64], out: InOut[i64]):
    for i in vyre.forall(len(a) - 1):
        out[i] = (i - 5) // 2 + (i - 5) % 4 + (i - 1 >= 0) + i * 2**33 + (-i >> 1) + (1 << i) + ~i
        out[i] += abs(3 - i) + (i - 9).bit_length() + i.bit_count() + i ** 7 + (i - 20 & 0xF0)
    return len(a) - 40


@case
def rounding(a: In[i64], out: InOut[i64]):
    for i in vyre.forall(len(a)):
        x = a[i] / 4
        out[i] = (int(x) + 10 * round(x) + 100 * math.floor(x) + 1000 * math.ceil(x)
                  + int(math.sqrt(abs(x)) * 1e6) + math.isnan(x) + int(x ** 2))


@pytest.mark.parametrize("program", programs, ids=lambda each: each.__name__)
def test_means_what_python_means(device, program):
    for values in (VALUES, VALUES[:0], VALUES[::-1][:9].copy()):
        agrees(device, program, values, np.arange(len(values), dtype=np.int64))


@pytest.mark.filterwarnings("ignore:(?s).*may race with an atomic access")
def test_elements_that_only_look_like_an_items_own(device):
    @vyre.program
    def update(a: In[i64], out: InOut[i64]):
        later = out[1:]
        for i in vyre.forall(len(later)):
            out[i] += 5
            later[i] -= a[i]
        for i in vyre.forall(1, len(a)):
            k = i
            out[k] = out[k] * 2
            for _ in range(2):
                out[k] += a[i]
                k = 0
        for i in vyre.forall(len(a)):
            if len(a) == 1:
                out[i % 2] = 0
            else:
                out[i % 2] += i
        for i in vyre.forall(len(a) // 2):
            for j in vyre.row(0, i):
                if out[2 * i] % 8:
                    out[2 * i] += 1

    found, expected = np.zeros((2, len(VALUES)), np.int64)
    update.on(device)(VALUES, found)
    update.function(VALUES, expected)
    assert found.tolist() == expected.tolist()


def test_rows_and_updates_stay_fast_where_nothing_meets():
    @vyre.program
    def step(offsets: In[u32], targets: In[u32], weights: InOut[f64], depths: InOut[u32],
             visits: InOut[u32]):
        seen = vyre.Bitset(len(depths))
        for i in vyre.forall(len(depths)):
            visits[i] += 1
            for edge in vyre.row(offsets, i):
                weights[edge] = weights[edge] / 2
                if seen.insert(targets[edge]):
                    depths[targets[edge]] = depths[i] + 1

    assert "vyre.expand" in step.mlir and "vyre.atomic" not in step.mlir


def test_a_negative_size_is_a_fault_of_its_line(device):
    @vyre.program
    def make(n: int):
        return len(vyre.scratch(u8, n))

    with pytest.raises(vyre.Error, match=r"a size is negative.*test_control.py:\d+"):
        make.on(device)(-2)


def test_totals_of_narrow_elements_do_not_wrap(device):
    @vyre.program
    def totals(small: In[u8], words: In[u32], longs: In[u64]):
        a = b = c = d = 0
        for x in small:
            a += x
        for x in vyre.forall(words):
            b += x
        for x in longs:
            c = max(c, x)
        d += small[0]
        d += small[1]
        e, f = 0, 1
        e = e + small[0] + small[1]
        f = f * small[0] * small[1]
        return a, b, c, d, e, f, sum(words)

    agrees(device, totals, np.full(9, 250, np.uint8), np.full(9, 2**32 - 5, np.uint32),
           np.array([3, 2**64 - 1], np.uint64))


def test_sizes_of_scratch_from_signed_numbers(device):
    @vyre.program
    def sizes(a: In[i64], n: i32, m: int):
        return (len(vyre.scratch(u8, max(n, 1))), len(vyre.scratch(f64, (len(a) - 1) // 2 + 1)),
                len(vyre.scratch(bool, (m + 31) // 32 + 2)), n // 7, m >> 2,
                len(vyre.scratch(np.int16, min(m * m, np.iinfo(np.uint8).max) + math.isqrt(9))))

    for n, m in ((5, 64), (-9, -33)):
        agrees(device, sizes, VALUES[:max(n, 0)], n, m)


def test_bools_and_defaults(device):
    @vyre.program
    def mark(values: In[f64], keep: In[bool], out: Out[bool], flip: bool = False, *, at: float = 1):
        for i in vyre.forall(len(values)):
            out[i] = (keep[i] and values[i] > at) != flip

    values, keep = np.arange(6.0), np.array([1, 0, 1, 1, 0, 1], bool)
    agrees(device, mark, values, keep, np.zeros(6, bool))
    out = np.zeros(6, bool)
    mark.on(device)(values, out=out, keep=keep, flip=np.True_, at=3)
    assert out.tolist() == [True] * 5 + [False]


def test_atomics(device):
    @vyre.program
    def update(values: In[i32], cells: InOut[i32], wins: InOut[u32]):
        for i, x in enumerate(vyre.forall(values)):
            vyre.reduce_min(cells, 0, x)
            vyre.reduce_max(cells, 1, x)
            vyre.reduce_xor(cells, 2, x)
            vyre.reduce_or(cells, 3, x & 0x55)
            vyre.reduce_and(cells, 4, x | 0x70)
            vyre.atomic_max(cells, 5, i)
            vyre.atomic_store(cells, 6, vyre.atomic_load(cells, 7))
            if vyre.atomic_cas(cells, 8, -1, 5) == -1:
                vyre.atomic_add(wins, 0, 1)
            if vyre.atomic_exchange(cells, 9, 4) != 4:
                vyre.atomic_add(wins, 1, 1)

    agrees(device, update, VALUES.astype(np.int32), np.full(10, -1, np.int32),
           np.zeros(2, np.uint32))


def test_a_queue_and_a_bitset_in_the_callers_arrays(device):
    @vyre.program
    def odd(values: In[u32], slots: Out[u32], count: InOut[u32], words: InOut[u32]):
        queue, members = vyre.Queue(slots, count), vyre.Bitset(words)
        for x in vyre.forall(values):
            if x % 2:
                queue.push(x)
                members.add(x)

    slots, count, words = (np.zeros(size, np.uint32) for size in (9, 1, 2))
    odd.on(device)(np.array([1, 2, 35, 8, 3], np.uint32), slots, count, words)
    assert (sorted(slots[:count[0]]), words.tolist()) == ([1, 3, 35], [10, 8])


def test_slices_can_be_written(device):
    @vyre.program
    def paint(out: InOut[i32], width: int):
        out[2:-2] = 1
        for y in vyre.forall(len(out) // width):
            line = out[y * width:(y + 1) * width]
            line[-1] += y
            line[:1] = 9

    found, expected = np.zeros((3, 4), np.int32), np.zeros(12, np.int32)
    paint.on(device)(found, 4)
    paint.function(expected, 4)
    assert found.ravel().tolist() == expected.tolist()
