"""Prints each relative link of the pages under a folder that leads to no file or heading."""

import os
import re
import sys
from pathlib import Path


def prose(page: Path) -> str:
    return re.sub(r"(?ms)^ *```.*?^ *```$", "", page.read_text())


def anchors(page: Path) -> set[str]:
    """As GitHub makes them."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


root = Path(sys.argv[1])
pages = []
for folder, children, files in os.walk(root):
    if "CMakeCache.txt" in files:
        children.clear()
        continue
    children[:] = [name for name in children if not name.startswith(".")]
    pages += [Path(folder, name) for name in files if name.endswith(".md")]
assert pages

for page in sorted(pages):
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            print(f"{page.relative_to(root)}: {link} leads nowhere")
