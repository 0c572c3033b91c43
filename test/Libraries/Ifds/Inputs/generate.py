"""generate.py FIRST COUNT: runs random C programs, and wants each flow that happens reported.

The programs only move values, so a sink that gets the marked one has a flow.
"""

import json
import random
import subprocess
import sys

HEAD = """#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
long input(void);
__attribute__((nomerge)) void sink(int line, long value);
int coin(void);
struct S { long a, *p; struct S *next; long (*f)(long *, long); long v[3]; };
struct Small { long a, *p; };
union U { long n; long *p; char bytes[8]; };
long g0, g1, ga[4], *gp = &g0;
struct S gs;
long put(long *p, long x) { long old = *p; *p = x; return old; }
long get(long *p, long x) { return *p; }
long keep(long *p, long x) { gp = p; return x; }
long pick(int n, ...) {
  va_list l; va_start(l, n); long *p = va_arg(l, long *); long x = va_arg(l, long); va_end(l);
  if (n) *p = x;
  return *p;
}
void init(struct S *s, long *p) { memset(s, 0, sizeof *s); s->p = p; s->next = s; s->f = get; }
struct S byValue(struct S s, long x) { s.v[1] = s.a; s.a = x; return s; }
struct Small small(long x, long *p) { return (struct Small){x, p}; }
void bytes(void *to, void *from, long n) { char *d = to, *s = from; while (n--) *d++ = *s++; }
__attribute__((noinline)) void *take(long n) { void *p = malloc(n); if (!p) abort(); return p; }
__attribute__((noinline)) void *resize(void *p, long n) { return realloc(p, n); }
int order(const void *a, const void *b) { g1 = *(const long *)a; return 0; }
"""
DRIVER = """#include <stdio.h>
long input(void) { return 424242; }
void sink(int line, long value) { if (value == 424242) printf("%d\\n", line); }
int coin(void) { static unsigned state = 1; return (state = state * 1103515245 + 12345) >> 16 & 1; }
"""
FUNCTIONS = 3


def program(rng):
    # A pointer to a local may outlive its function, so only main has such locals.
    def one(*choices):
        choice = rng.choice(choices)
        return choice() if callable(choice) else choice

    def record():
        return one("s", "s", "t", "(&gs)", "s->next", "t->next")

    def number():
        return one("x", "y", "g0", "g1", "*p", "*q", "*gp", "ga[coin()]", "ga[2]",
                   lambda: f"{record()}->a", lambda: f"*{record()}->p",
                   lambda: f"{record()}->v[{one('0', '1', '2', 'coin()')}]")

    def pointer():
        return one("p", "q", "gp", "&g0", "&g1", "ga + coin()", lambda: f"{record()}->p",
                   lambda: f"&{record()}->a", lambda: f"&{record()}->v[coin() + 1]")

    def value():
        return one("input()", "input()", "x", "0", number, number)

    def statement(depth=0):
        def nested():
            return statement(depth + 1) if depth < 2 else "x = y;"

        callee = rng.randrange(FUNCTIONS)
        return one(
            *[lambda: f"{{ long n = {value()}; {number()} = n; }}"] * 4,
            *[lambda: f"sink(__LINE__, {number()});"] * 2,
            lambda: f"{one('p', 'q', 'gp', record() + '->p')} = {pointer()};",
            lambda: f"{one('s', 't', record() + '->next')} = {record()};",
            lambda: f"{record()}->f = {one('put', 'get', 'keep')};",
            lambda: f"x = {record()}->f({pointer()}, {value()});",
            lambda: f"y = {one('put', 'get', 'keep')}({pointer()}, {value()});",
            lambda: f"y = pick(coin(), {pointer()}, (long){value()});",
            lambda: f"t = malloc(sizeof *t); init(t, {one('p', 'q', 'gp')});",
            lambda: f"t = take(sizeof *t); init(t, {one('p', 'q', 'gp')});",
            lambda: "q = take(8); *q = x; q = resize(q, 16);",
            lambda: "q = calloc(2, 8); q += coin();",
            lambda: "q = malloc(8); *q = x; q = realloc(q, 16);",
            lambda: f"{{ struct S c = *{record()}; *{record()} = c; }}",
            lambda: f"memmove({record()}, {record()}, sizeof *s);",
            lambda: f"memmove({pointer()}, {pointer()}, 8 * coin());",
            lambda: f"bytes({record()}, {record()}, sizeof *s);",
            lambda: f"{{ struct S c = byValue(*{record()}, {value()}); *{record()} = c; }}",
            lambda: f"{{ struct Small c = small({value()}, {pointer()}); x = c.a; p = c.p; }}",
            lambda: f"{{ union U u = {{.p = {pointer()}}}, w; w.n = u.n; q = w.p; }}",
            lambda: f"p = (long *)((unsigned long)({pointer()}) & ~7ul);",
            lambda: f"{{ long *a = &{record()}->v[2]; p = a - 1; }}",
            lambda: "qsort(ga, 4, 8, order);",
            lambda: f"if (depth) x = f{callee}(depth - 1, {value()}, {pointer()}, {record()});",
            lambda: f"if (coin()) {{ {nested()} }} else {{\n{nested()} }}",
            lambda: f"for (int i = 0; i < 2; i++) {{ {nested()}\n{nested()} }}")

    signatures = [f"long f{i}(int depth, long x, long *p, struct S *s)" for i in range(FUNCTIONS)]
    lines = [HEAD, *(signature + ";" for signature in signatures)]
    for signature in signatures:
        lines += [signature + " { long y = 0, *q = p; struct S *t = s;",
                  *(statement() for _ in range(rng.randrange(2, 8))), "return x; }"]
    lines += ["int main(void) { int depth = 2; long x = 0, y = 0, z = 0, *p = &z, *q = &y;",
              "struct S a, b[2], *s = &a, *t = b + coin();",
              "init(s, p); init(t, q); init(&gs, gp); x = input();",
              *(statement() for _ in range(rng.randrange(4, 24))),
              *(f"sink(__LINE__, {number()});" for _ in range(20)), "}"]
    return "\n".join(lines)


def run(*command):
    return subprocess.check_output(command, text=True)


first, count = map(int, sys.argv[1:])
open("driver.c", "w").write(DRIVER)
run("clang", "-c", "driver.c")
happened = reported = sinks = 0
for seed in range(first, first + count):
    open("random.c", "w").write(program(random.Random(seed)))
    for level in "-O0", "-O1":
        run("clang", "-w", "-g", "-c", "-emit-llvm", level, "-fno-strict-aliasing",
            "random.c")
        run("clang", "random.bc", "driver.o", "-o", "random")
        flows = set(map(int, run("./random").split()))
        report = json.loads(run("vyre-taint", "random.bc", "--source=input", "--sink=sink:1",
                                "--solve", "--json", "--threads=1"))
        found = {flow["line"] for flow in report["flows"]}
        assert flows <= found, f"seed {seed} at {level} misses the lines {flows - found}"
        happened += len(flows)
        reported += len(report["flows"])
        sinks += report["sinks"]
print(f"{happened} happened, {reported} reported, {sinks} sinks")
assert count <= happened and reported < sinks
