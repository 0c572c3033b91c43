"""Runs clang-tidy on the given files, with the flags of a build.

Most of its time goes to system headers, so the files that the build compiles as
one are checked as one. They are pasted together, and not included, since some
checks look only at the main file.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass
class Unit:
    sources: list[Path]
    flags: list[str]


def find_units(build: Path, wanted: set[Path]) -> list[Unit]:
    units = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        sources = [file]
        if "Unity" in file.parts:
            sources = [Path(name) for name in re.findall(r'#include "(.*)"', file.read_text())]
        sources = [source.resolve() for source in sources if source.resolve() in wanted]
        wanted = wanted.difference(sources)
        words = shlex.split(entry["command"])
        if sources:
            units.append(Unit(sources, words[1:words.index("-o")]))
    # The rest, such as the fuzzers, are not part of this build.
    folders = [ROOT, *ROOT.glob("*/include"), *ROOT.glob("libraries/*/include")]
    flags = ["-std=c++20", *(f"-I{folder}" for folder in folders)]
    return units + [Unit([source], flags) for source in sorted(wanted)]


def check(unit: Unit, pasted: Path) -> bool:
    lines = [(source, number, line) for source in unit.sources
             for number, line in enumerate(source.read_text().splitlines(), 1)]
    pasted.write_text("".join(f"{line}\n" for _, _, line in lines))
    run = subprocess.run(
        ["clang-tidy-22", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", pasted, "--",
         *unit.flags, f"-iquote{unit.sources[0].parent}"],
        capture_output=True, text=True)

    def place(match: re.Match[str]) -> str:
        source, number, _ = lines[int(match.group(1)) - 1]
        return f"{source}:{number}"

    if run.returncode != 0:
        print(re.sub(rf"{re.escape(str(pasted))}:(\d+)", place, run.stdout + run.stderr))
    return run.returncode == 0


def main() -> None:
    build = Path(sys.argv[1])
    units = find_units(build, {Path(name).resolve() for name in sys.argv[2:]})
    folder = build / "tidy"
    folder.mkdir(exist_ok=True)
    pasted = [folder / f"{i}{unit.sources[0].suffix}" for i, unit in enumerate(units)]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        sys.exit(0 if all(list(pool.map(check, units, pasted))) else 1)


if __name__ == "__main__":
    main()
