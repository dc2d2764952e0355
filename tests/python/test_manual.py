"""The manual's commands print what it says that they print, and its links lead somewhere.

Each page runs in a folder of its own, which starts with `datasets` and `examples`. In a `console` block,
a line that begins with `$ ` is a command for bash, and what follows is its standard output and error.
There a line of `...` stands for any number of lines, and times need not agree. A block that opens with
something like `toml file=NAME` is saved under that name.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", "CHANGELOG.md", "datasets/README.md", "reports/README.md"]
PAGES += sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))
BLOCK = re.compile(r"^```(\w*)(?: file=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# A command goes on after a backslash, and within quotes.
COMMAND = re.compile(r"""^\$ ((?:[^\n"'\\]|\\.|"[^"]*"|'[^']*')*)\n""", re.MULTILINE | re.DOTALL)
TIME = re.compile(r"\b(in|after) [\d.]+ ?(µs|ms|s)\b")


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def plain(text):
    return "".join(TIME.sub(r"\1 TIME", line.rstrip()) + "\n" for line in text.splitlines())


def agrees(shown, printed):
    lines = plain(shown).splitlines(keepends=True)
    pattern = "".join(r"(?:.*\n)*?" if line == "...\n" else re.escape(line) for line in lines)
    return re.fullmatch(pattern, plain(printed)) is not None


def test_only_dots_and_times_are_forgiven():
    assert agrees("a in 3ms\n...\nd\n", "a in 1.5s\nb\nc\nd\n")
    assert not agrees("a\n...\nd\n", "a\nb\nd\ne\n")
    assert not agrees("a 3\n", "a 4\n")
    assert not agrees("", "a\n")


@pytest.mark.parametrize("page", [page for page in PAGES if "```console" in read(page)])
def test_commands_print_what_is_shown(page, binary, tmp_path):
    for folder in ["datasets", "examples"]:
        shutil.copytree(ROOT / folder, tmp_path / folder)
    environment = {**os.environ, "PATH": f"{binary.parent}{os.pathsep}{os.environ['PATH']}"}
    wrong = []
    for language, name, text in BLOCK.findall(read(page)):
        if name:
            (tmp_path / name).write_text(text, encoding="utf-8")
        if language != "console":
            continue
        before, *parts = COMMAND.split(text)
        assert before == "", "a console block begins with a command"
        for command, shown in zip(parts[::2], parts[1::2], strict=True):
            printed = subprocess.run(
                ["bash", "-c", command],
                cwd=tmp_path,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                timeout=600,
                check=False,
            ).stdout
            if not agrees(shown, printed):
                wrong.append(f"$ {command}\n--- {page} shows:\n{shown}--- but it prints:\n{printed}")
    if wrong:
        pytest.fail("\n".join(wrong), pytrace=False)


def test_the_pattern_in_three_places_is_quoted_from_its_files():
    files = ["patterns/tridagon.rs", "verify/impossible.rs", "patterns/list.rs", "patterns/list.rs"]
    blocks = [text for language, _, text in BLOCK.findall(read("docs/development.md")) if language == "rust"]
    for file, block in zip(files, blocks, strict=True):
        source = iter(read(f"crates/engine/src/{file}").splitlines())
        for line in block.splitlines():
            assert line.strip() == "..." or line in source, f"{file} no longer has: {line}"


def test_the_pictures_are_those_that_the_script_draws(binary, tmp_path):
    subprocess.run(
        [ROOT / "scripts/make-pictures", tmp_path], env={**os.environ, "TRAWL": binary}, check=True
    )
    drawn, kept = (
        {path.name: path.read_bytes() for path in folder.iterdir()}
        for folder in [tmp_path, ROOT / "docs/pictures"]
    )
    stale = sorted(name for name in drawn | kept if drawn.get(name) != kept.get(name))
    assert stale == [], "run scripts/make-pictures"


def anchors(path):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", path.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", BLOCK.sub("", read(page))):
        name, _, anchor = link.partition("#")
        target = (ROOT / page).parent / name if name else ROOT / page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []
