"""Equality saturation, and extraction from e-graphs."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from . import _native
from .device import Device, as_device
from .errors import ArgumentError, require_count, require_path, require_real, require_text

Rules = str | os.PathLike[str] | Iterable[str]


class Step(NamedTuple):
    """One rewrite, and the whole term after it."""

    rule: str
    term: str
    backward: bool


@dataclass
class Simplified:
    """The cheapest term that was found, and how the search ended."""

    term: str
    cost: float
    # "saturated", "goal", "iteration_limit", "node_limit" or "time_limit".
    stop: str
    iterations: int
    nodes: int
    classes: int


@dataclass
class Saturation(Simplified):
    # None unless there was a goal, or an explanation was asked for and exists.
    proved: bool | None
    explanation: list[Step] | None
    _egraph: _native.Handle = field(repr=False, compare=False)


@dataclass
class Extraction:
    # One for each root.
    terms: list[str]
    cost: float
    # Whether no other choice is known to cost less.
    optimal: bool
    # For a file, the name of each class with that of its chosen node.
    choices: dict[str, str]


def _read_rules(rules: Rules) -> _native.Handle:
    if isinstance(rules, os.PathLike) or isinstance(rules, str) and (
            os.path.isfile(rules) or re.fullmatch(r"[^\s=#;]+", rules)):
        return _native.read_rules(os.fsencode(rules))
    lines = rules if isinstance(rules, Iterable) and not isinstance(rules, str) else [rules]
    return _native.parse_rules("\n".join(require_text("rules", line) for line in lines))


def _require_seconds(seconds: float) -> float:
    if not 0 <= require_real("time_limit", seconds) <= 1e9:
        raise ArgumentError(f"argument 'time_limit': expected seconds from 0 on, found {seconds}")
    return seconds


def _settings(costs: Mapping[str, float] | None, iteration_limit: int, node_limit: int,
              time_limit: float | None,
              scheduler: str) -> tuple[dict[str, float], int, int, float, bool]:
    if scheduler not in ("simple", "backoff"):
        raise ArgumentError(
            f"argument 'scheduler': expected 'simple' or 'backoff', found {scheduler!r}")
    return ({str(op): require_real("costs", cost) for op, cost in (costs or {}).items()},
            require_count("iteration_limit", iteration_limit),
            require_count("node_limit", node_limit, most=10**18),
            -1 if time_limit is None else _require_seconds(time_limit), scheduler == "backoff")


def saturate(rules: Rules, term: str, *, goal: str | None = None, explain: bool = False,
             costs: Mapping[str, float] | None = None, iteration_limit: int = 30,
             node_limit: int = 10_000_000, time_limit: float | None = None,
             scheduler: str = "simple", device: Device | str = "auto") -> Saturation:
    """Rewrites an S-expression until nothing is new, it equals `goal`, or a limit is met.

    `rules` is their text, a list of lines, or the path of a file. An op costs 1 unless `costs`
    names it. `explain` gives the rewrites that lead to the goal, or else to the result.
    """
    report, proved, steps, egraph = _native.saturate(
        as_device(device)._handle, _read_rules(rules), require_text("term", term),
        None if goal is None else require_text("goal", goal),
        _settings(costs, iteration_limit, node_limit, time_limit, scheduler), explain)
    return Saturation(*report, None if goal is None else proved,
                      None if steps is None else [Step(*step) for step in steps], egraph)


def simplify(rules: Rules, terms: Iterable[str], *, costs: Mapping[str, float] | None = None,
             iteration_limit: int = 30, node_limit: int = 10_000_000,
             time_limit: float | None = None, scheduler: str = "simple",
             device: Device | str = "auto") -> list[Simplified]:
    """Saturates each term in an e-graph of its own. The CPU gives each core some of them."""
    if isinstance(terms, str):
        raise ArgumentError("argument 'terms': expected several, found a string; "
                            "vyre.saturate takes one")
    return [Simplified(*report) for report in _native.simplify(
        as_device(device)._handle, _read_rules(rules),
        [require_text("terms", each) for each in terms],
        _settings(costs, iteration_limit, node_limit, time_limit, scheduler))]


def extract(egraph: Saturation | str | os.PathLike[str], *, cost: str = "tree",
            exact: bool = False, time_limit: float = 10,
            device: Device | str = "auto") -> Extraction:
    """The cheapest terms of a saturation, or of a JSON file of egraph-serialize.

    The cost "dag" counts a shared node once. `exact` then runs the solver `cbc` for up to
    `time_limit` seconds.
    """
    if cost not in ("tree", "dag"):
        raise ArgumentError(f"argument 'cost': expected 'tree' or 'dag', found {cost!r}")
    handle = egraph._egraph if isinstance(egraph, Saturation) else _native.read_egraph(
        require_path("egraph", egraph, "the result of vyre.saturate, or a path"))
    return Extraction(*_native.extract(as_device(device)._handle, handle, cost == "dag",
                                       _require_seconds(time_limit) if exact else -1))
