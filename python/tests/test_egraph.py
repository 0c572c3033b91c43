import json
import shutil

import pytest
from support import BUILD, ROOT, run

import vyre

RULES = """
fold + *
commute: (+ ?a ?b) => (+ ?b ?a)
zero: (+ ?a 0) => ?a
double: (* ?a 2) <=> (+ ?a ?a)
"""


def test_saturation_and_costs(device):
    found = vyre.saturate(RULES, "(+ (* 0 5) (* x 2))", costs={"*": 4}, device=device)
    assert (found.term, found.cost, found.stop, found.proved) == ("(+ x x)", 3, "saturated", None)
    assert vyre.saturate(RULES.splitlines(), "(+ x x)", costs={"+": 9}).term == "(* x 2)"
    assert vyre.saturate(RULES, "(+ 0 x)", iteration_limit=1).stop == "iteration_limit"


def test_goals_and_explanations(device):
    found = vyre.saturate(RULES, "(+ 0 x)", goal="x", explain=True, device=device)
    assert found.proved and found.explanation == [("commute", "(+ x 0)", False),
                                                  ("zero", "x", False)]
    failed = vyre.saturate(RULES, "(+ 0 x)", goal="y", explain=True, device=device)
    assert (failed.proved, failed.explanation, failed.term) == (False, None, "x")
    assert vyre.saturate(RULES, "(+ 0 x)", explain=True).explanation[-1].term == "x"


def test_many_terms(device):
    found = vyre.simplify(RULES, [f"(+ 0 (* {n} 3))" for n in range(3)], device=device)
    assert [each.term for each in found] == ["0", "3", "6"]
    assert vyre.simplify(RULES, [], device=device) == []


def test_agrees_with_the_tool():
    rules, term = ROOT / "examples/rules/ring.rules", "(- (* (+ a b) c) (* c b))"
    expected = json.loads(run(BUILD / "bin/vyre-run", "egraph", "saturate", "--rules", rules,
                              "--term", term, "--iteration-limit", 4, "--scheduler", "backoff",
                              "--json"))
    found = vyre.saturate(str(rules), term, iteration_limit=4, scheduler="backoff")
    assert all(getattr(found, key) == expected[key] for key in ("cost", "nodes", "classes", "stop"))


def test_extraction(tmp_path):
    nodes = {"x": ("x", [], "leaf", 5), "pair": ("pair", ["x", "x"], "top", 1),
             "y": ("y", [], "top", 8)}
    (path := tmp_path / "egraph.json").write_text(json.dumps({"root_eclasses": ["top"], "nodes": {
        name: dict(zip(("op", "children", "eclass", "cost"), node))
        for name, node in nodes.items()}}))
    tree, dag = vyre.extract(path), vyre.extract(path, cost="dag")
    assert (tree.terms, tree.cost, tree.choices["top"]) == (["y"], 8, "y")
    assert (dag.terms, dag.cost) == (["(pair x x)"], 6)
    assert vyre.extract(vyre.saturate(RULES, "(* x 2)"), cost="dag").terms == ["(+ x x)"]
    with pytest.raises(vyre.ArgumentError, match="'egraph': expected the result of vyre.saturate"):
        vyre.extract(nodes)
    if shutil.which("cbc"):
        exact = vyre.extract(path, cost="dag", exact=True, time_limit=400)
        assert (exact.cost, exact.optimal) == (6, True)


@pytest.mark.parametrize("rules, term, options, reason", [
    ("a => b\n(+ ?a => 1", "x", {}, "rules:2"), (RULES, "(+ x", {}, "term:1"),
    (RULES, "x", {"goal": ")"}, "goal:1"), (RULES, "x", {"costs": {"plus": 1}}, "op 'plus'"),
    (RULES, "x", {"scheduler": "fast"}, "'scheduler'"), (RULES, "x", {"node_limit": -1}, "limit"),
    (RULES, "x", {"costs": {"x": float("nan")}}, "(?i)nan"),
    (None, "x", {}, "'rules'"), ([("a", "b")], "x", {}, "'rules'"), (RULES, 3, {}, "'term'"),
    (RULES, "x", {"goal": 0}, "'goal'"), (RULES, "x", {"time_limit": "1"}, "'time_limit'"),
    ("missing.rules", "x", {}, "missing.rules"), (ROOT / "missing", "x", {}, "missing")])
def test_bad_input(rules, term, options, reason):
    with pytest.raises(vyre.Error, match=reason):
        vyre.saturate(rules, term, **options)
