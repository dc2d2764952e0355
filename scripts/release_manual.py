"""Finds the files that the manual needs and a folder lacks."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

FENCED = re.compile(r"^```.*?^```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"""\]\(([^)\s]+)|\b(?:src|href)="([^"]+)"|^\[[^\]\n]+\]: +(\S+)""", re.MULTILINE)
PATH = re.compile(r"(?<![\w./-])(?:\./)?([\w.-]+)/([\w./*-]*)")
PLACEHOLDER = re.compile(r"\b(?!README|LICENSE)[A-Z]{2,}\b")


def linked(text: str) -> Iterator[str]:
    """The files that links and pictures name, relative to the page."""
    prose = re.sub(r"`[^`\n]*`", "", FENCED.sub("", text))
    for match in LINK.finditer(prose):
        link = match[1] or match[2] or match[3]
        if not re.match(r"[a-z]+:|#", link):
            yield unquote(link.partition("#")[0])


def named(text: str, folders: set[str]) -> Iterator[str]:
    """The paths into these folders that commands and prose name, but for those that the page's commands make."""
    made = re.findall(r"\bmkdir (?:-p )?(\S+)", text)
    for folder, rest in PATH.findall(LINK.sub("", text)):
        path = f"{folder}/{rest}".rstrip("./")
        if folder in folders and path not in made and not PLACEHOLDER.search(path):
            yield path


def missing(root: Path, folders: set[str]) -> list[str]:
    """A line for each file that a page under `root` needs and that is not under `root`.

    A path in a command is taken for one of ours if it begins with one of `folders`.
    """
    root = root.resolve()
    faults = set()
    for page in root.rglob("*.md"):
        text = page.read_text(encoding="utf-8")
        targets = {link: (page.parent / link).resolve() for link in linked(text)}
        lacking = [
            link for link, path in targets.items() if not (path.is_relative_to(root) and path.exists())
        ]
        lacking += [path for path in named(text, folders) if not any(root.glob(path))]
        faults |= {f"{page.relative_to(root).as_posix()} needs {name}" for name in lacking}
    return sorted(faults)
