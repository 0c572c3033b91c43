"""Runs a job of vyre-run alone and among ranks, and fails unless they agree.

    compare.py MPIRUN RANKS,... JOB GRAPH FLAG...

Paths and parents may be other shortest ones, and scores may differ by rounding.
"""

import json
import math
import subprocess
import sys
from pathlib import Path

mpirun, counts, job, *flags = sys.argv[1:]


def run(launcher, more):
    output = Path("compared.tsv")
    output.unlink(missing_ok=True)
    done = subprocess.run(
        [*launcher, "vyre-run", job, *flags, *more, "--json", "--output", output],
        stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=200)
    told = [line for line in done.stderr.splitlines()
            if line.startswith(("vyre-run: error", "vyre-run: warning"))]
    report = json.loads(done.stdout) if done.stdout else {}
    rows = output.read_text().splitlines() if output.exists() else []
    for key in ("seconds", "counters"):
        report.pop(key, None)
    return done.returncode, told, report, [row.split("\t") for row in rows]


def settle(report, rows):
    """Checks what is free to differ, and takes it out."""
    if job == "bfs":
        depths = {(source, node): int(depth) for source, node, depth, _ in rows[1:]}
        for row in rows[1:]:
            source, node, depth, parent = row
            assert parent == node if depth == "0" else depths[source, parent] == int(depth) - 1
            row.pop()
        for query in report.get("queries", []):
            if query.get("path"):
                steps = [depths[query["source"], node] for node in query["path"]]
                assert steps == list(range(len(steps)))
                query["path"] = (len(steps), query["path"][-1])
        report["path"] = len(report.get("path") or [])
    if job != "pagerank":
        return []
    scores = {row[0]: float(row.pop()) for row in rows[1:]}
    assert all(scores[best["node"]] == best["score"] for best in report.get("top", []))
    return [best["score"] for best in report.pop("top", [])] + list(scores.values())


status, told, report, rows = run([], [])
scores = settle(report, rows)
for count in counts.split(","):
    found = run([mpirun, "-n", count], ["--distributed"])
    assert status != 0 or found[2].pop("ranks") == int(count), found[:3]
    found_scores = settle(*found[2:])
    assert found[:3] == (status, told, report), (count, found[:3], status, told, report)
    assert found[3] == rows, f"the output of {count} ranks differs"
    assert all(math.isclose(a, b, rel_tol=1e-6) for a, b in zip(scores, found_scores, strict=True))
print(f"status {status}", *told, json.dumps(report), sep="\n")
