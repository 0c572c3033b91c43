"""Follows pages of the manual, each in a copy of the folder `files`, and fails
unless every block of code in them is tested. A block must be one of these:

- a file that the page says to save;
- commands after `$ `, which must print what the page shows;
- commands of Vyre's tools, which must succeed, and print what the page shows, if anything;
- a part of some test's source, but for white space and `RUN:`;
- listed in not-run.txt.
"""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

BLOCK = re.compile(
    r"(?:Save \w+ as `(?P<name>[^`]+)`[^\n]*(?:\n[^\n]+)*?\n\n)?"
    r"(?:^ *```\w*\n(?P<fenced>(?s:.*?))^ *```$|(?<=\n\n)(?P<indented>(?: {4}.*\n)+))",
    re.MULTILINE,
)
# Pages leave out what depends on the machine: times, the device, and a missing CUDA Toolkit.
LEFT_OUT = re.compile(
    r".*(warning: .*ptxas|PMIX ERROR|vyre-run: (load \d|launches \d|using the )).*\n")


def squeeze(text: str) -> str:
    return re.sub(r"\s|RUN:", "", text)


def run(command: str, expected: str | None, folder: Path) -> None:
    # The build's own interpreter has the packages that the pages use.
    if command.startswith("python3 "):
        cache = Path(os.environ["VYRE"], "CMakeCache.txt").read_text()
        python = shlex.quote(re.findall(r"Python3_EXECUTABLE:\w+=(.*)", cache)[0])
        command = f'PYTHONPATH="$VYRE/python" VYRE_CACHE_DIR= {python} -B {command[8:]}'
    # A page may introduce a file by showing it.
    shown = re.fullmatch(r"cat (\S+)", command)
    if shown and expected and not (folder / shown[1]).exists():
        (folder / shown[1]).write_text(expected)
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    found = LEFT_OUT.sub("", done.stdout)
    if expected not in (None, found) or done.returncode != int("error:" in (expected or "")):
        sys.exit(
            f"{folder}: $ {command}\nexpected:\n{expected or ''}"
            f"found, with status {done.returncode}:\n{found}"
        )


def steps_of(code: str) -> list[tuple[str, str | None]]:
    """Each command of a block, with its output if the page gives that."""
    code = code.replace("\\\n", "")
    if code.startswith("$ "):
        return re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", code)
    if re.match(r"vyre-(compile|opt|run|taint) ", code):
        steps = re.findall(r"(?m)^(vyre-.*)\n((?:(?!vyre-).*\n)*)", code)
        return [(command, output or None) for command, output in steps]
    return []


parser = argparse.ArgumentParser()
parser.add_argument("--pages", nargs="+", type=Path, required=True)
parser.add_argument("--sources", nargs="+", type=Path, required=True)
parser.add_argument("--skip", action="append", default=[], help="a pattern of commands")
options = parser.parse_args()

sources = [squeeze(source.read_text()) for source in options.sources]
not_run = re.findall(r"(?m)^[^#\n].*", Path(__file__).with_name("not-run.txt").read_text())
unused = set(not_run)
problems = []
for page in options.pages:
    text = page.read_text()
    # The generated pages have a test of their own.
    if text.startswith("<!-- Generated"):
        continue
    folder = shutil.copytree("files", Path(page.parent.name, page.name))
    for block in BLOCK.finditer(text):
        code = textwrap.dedent(block["fenced"] or block["indented"])
        if listed := {start for start in not_run if f"{page.name}: {code}".startswith(start)}:
            unused -= listed
        elif block["name"]:
            (folder / block["name"]).write_text(code)
        elif steps := steps_of(code):
            for command, expected in steps:
                if not any(re.search(pattern, command) for pattern in options.skip):
                    run(command, expected, folder)
        elif not any(squeeze(code) in source for source in sources):
            problems.append(f"{page}: no test runs this block:\n{code}")
problems += [f"not-run.txt: no block starts with '{start}'" for start in sorted(unused)]
sys.exit("\n".join(problems) or 0)
