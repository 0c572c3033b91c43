"""A program follows what it captures, and is compiled once for each version."""

import os
import runpy
import subprocess
import sys
import types

import numpy as np
import pytest
from support import ROOT, run, run_script

import vyre
from vyre import compiler

EXAMPLE = ROOT / "examples/python/histogram.py"
FACTOR, SETTINGS, TABLE = 2, types.SimpleNamespace(offset=1), {"step": 0}


def scaled(x):
    return x * FACTOR


@pytest.fixture
def compilations(monkeypatch, tmp_path):
    monkeypatch.setenv("VYRE_CACHE_DIR", str(tmp_path / "cache"))
    seen, original = [], compiler._run
    monkeypatch.setattr(compiler, "_run", lambda *given: seen.append(given) or original(*given))
    return seen


def make_adder(amount, **options):
    @vyre.program(**options)
    def add(x: int):
        return x + amount

    return add


def test_follows_globals_closures_attributes_and_helpers(monkeypatch, compilations):
    extra = 0

    @vyre.program
    def compute(x: int):
        return scaled(x) + SETTINGS.offset + TABLE["step"] + extra

    def check():
        assert compute(10) == compute.function(10)

    check()
    for factor in (3, 2, 2.5, np.int8(3)):
        monkeypatch.setitem(globals(), "FACTOR", factor)
        check()
    assert len(compilations) == 4
    monkeypatch.setattr(SETTINGS, "offset", 7)
    check()
    monkeypatch.setitem(TABLE, "step", 20)
    check()
    extra = 50
    check()
    monkeypatch.setitem(globals(), "scaled", lambda x: -x)
    check()


def test_the_key_has_constants_options_and_version(monkeypatch, compilations):
    assert [make_adder(amount)(1) for amount in (1, 2, 1)] == [2, 3, 2]
    assert len(compilations) == 2
    assert make_adder(1, options=["--disable=all"])(1) == 2
    monkeypatch.setattr(vyre._native, "version", "next")
    assert make_adder(1)(1) == 2
    assert len(compilations) == 4


def test_a_damaged_entry_is_replaced(compilations, tmp_path):
    make_adder(1)(1)
    [entry] = (tmp_path / "cache").iterdir()
    for damage in (b"", entry.read_bytes()[:-9]):
        entry.write_bytes(damage)
        assert make_adder(1)(1) == make_adder(1)(1) == 2
    assert len(compilations) == 3


def test_the_cache_drops_what_was_used_longest_ago(monkeypatch, compilations, tmp_path):
    make_adder(1)(1)
    [first] = (tmp_path / "cache").iterdir()
    (notes := tmp_path / "cache/notes.txt").write_text("not Vyre's")
    monkeypatch.setenv("VYRE_CACHE_BYTES", str(first.stat().st_size * 5 // 2))
    for amount in (2, 1, 3):
        # Two uses could otherwise fall in one tick of the file system's clock.
        for entry in notes.parent.iterdir():
            os.utime(entry, (0, entry.stat().st_mtime - 100))
        make_adder(amount)(1)
    assert len(list(notes.parent.iterdir())) == 3 and first.exists() and notes.exists()


@pytest.mark.parametrize("folder", ["", "/dev/null/cache"])
def test_works_without_a_cache(monkeypatch, compilations, folder):
    monkeypatch.setenv("VYRE_CACHE_DIR", folder)
    assert make_adder(1)(1) == make_adder(1)(1) == 2
    assert len(compilations) == 2


def test_processes_share_the_cache(tmp_path):
    variables = {**os.environ, "VYRE_CACHE_DIR": str(tmp_path)}
    processes = [subprocess.Popen([sys.executable, "-B", EXAMPLE], env=variables, text=True,
                                  stdout=subprocess.PIPE) for _ in range(4)]
    assert {each.communicate()[0] for each in processes} == {"[1 0 3 1]\n[2 0 6 2]\n"}
    assert [each.suffix for each in tmp_path.iterdir()] == [".entry"] * 2


def test_a_file_that_was_edited_is_never_mistaken(tmp_path):
    path = tmp_path / "edited.py"
    text = "import vyre\ndef g(x): return x + {}\n@vyre.program\ndef f(x: int): return g(x) * {}\n"
    for amount in (1, 2):
        path.write_text(text.format(amount, amount))
        os.utime(path, (amount, amount))
        assert runpy.run_path(str(path))["f"](1) == (1 + amount) * amount
    path.write_text("def g(x): return x + 1\n")
    helper = runpy.run_path(str(path))["g"]
    path.write_text("def g(x): return x + 10\n")

    @vyre.program
    def caller(x: int):
        return helper(x)

    with pytest.raises(vyre.CompileError, match="the text of 'g' has changed"):
        caller(1)


def test_postponed_annotations_and_names_beyond_ascii(tmp_path):
    assert run_script(tmp_path, """
        from __future__ import annotations
        import numpy as np, vyre

        def make(element):
            @vyre.program
            def größe(δ: vyre.In[element], λ: "int"):
                return len(δ) + λ
            return größe

        print(make(np.float32)(np.zeros(3, np.float32), λ=2))
        """) == "5\n"


def test_a_program_on_the_command_line():
    assert run(sys.executable, "-c", EXAMPLE.read_text(), "argument").startswith("[1 0 3 1]")


def test_a_helpers_keyword_default_is_watched():
    def shift(x, *, by=1):
        return x + by

    @vyre.program
    def shifted(n: int):
        return shift(n)

    assert shifted(1) == 2
    shift.__kwdefaults__["by"] = 5
    assert shifted(1) == 6
