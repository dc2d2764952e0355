"""Writes the licence notices of all that is linked into the command, or into the Python package.

cargo-about finds the crates and their licences. This adds what it does not look for: the notices of C code,
fonts and data inside crates, Apache NOTICE files, Rust's standard library, and MinGW's runtime.
"""

import argparse
import html
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
# Other targets link in a C library of their own, whose notice would be missing.
KNOWN_TARGETS = ("-linux-gnu", "-apple-darwin", "-windows-msvc", "-windows-gnu")
LICENCE_FILE = re.compile(r"(licen[cs]e|copying|copyright|notice)(?!.*\.(rs|c|h|py)$)", re.IGNORECASE)
BESIDE_THE_LICENCE = re.compile(r"notice|copyright|third-party", re.IGNORECASE)
NEVER_LINKED = {"benches", "examples", "scripts", "tests"}
# Zstandard offers the GPL, which is this file, or the BSD licence beside it.
NOT_CHOSEN = {"zstd/COPYING"}
MINGW = {
    "The MinGW-w64 runtime": Path("/usr/share/doc/mingw-w64-common/copyright"),
    "GCC's runtime library": Path("/usr/share/doc/gcc-mingw-w64-base/copyright"),
}

# What it covers, and its text.
Notice = tuple[str, str]


def read(path: Path) -> str:
    if not path.is_file():
        sys.exit(f"the notices need {path}, which is missing")
    return path.read_text(encoding="utf-8", errors="replace")


def cargo_about(manifest: Path, target: str) -> Any:
    if not shutil.which("cargo-about"):
        sys.exit("the notices need cargo-about: cargo install --locked --features cli cargo-about")
    # It then needs no network, and so gives the same notices everywhere.
    subprocess.run(["cargo", "fetch", "--locked", "--manifest-path", manifest], check=True)
    with tempfile.TemporaryDirectory() as scratch:
        listing = Path(scratch, "about.json")
        command = ["cargo", "about", "generate", "--frozen", "--fail", "--format", "json", "--target", target]
        files = [f"--config={ROOT / 'scripts/about.toml'}", f"--manifest-path={manifest}", f"-o={listing}"]
        if subprocess.run(command + files, check=False).returncode != 0:
            sys.exit("cargo-about failed")
        return json.loads(read(listing))


def further_files(crate: Path, recognised: bool) -> Iterator[Path]:
    """The notices in a crate's folder, but for its own licence if cargo-about has recognised that."""
    for path in sorted(crate.rglob("*")):
        inner = path.relative_to(crate)
        if not (LICENCE_FILE.match(path.name) and path.is_file()):
            continue
        if NEVER_LINKED & set(inner.parts) or inner.as_posix() in NOT_CHOSEN:
            continue
        if path.parent != crate or BESIDE_THE_LICENCE.search(path.name) or not recognised:
            yield path


def crates(listing: Any) -> Iterator[Notice]:
    unrecognised = set()
    for licence in listing["licenses"]:
        for package in (user["crate"] for user in licence["used_by"] if user["crate"]["source"]):
            title = f"{package['name']} {package['version']} ({licence['id']})"
            if not licence["source_path"]:
                # The text is then the standard one, which names no holder of the copyright.
                unrecognised.add(package["id"])
                title += f", by {', '.join(package['authors']) or 'its authors'}"
            yield title, licence["text"]
    for package in (entry["package"] for entry in listing["crates"] if entry["package"]["source"]):
        crate = Path(package["manifest_path"]).parent
        for path in further_files(crate, package["id"] not in unrecognised):
            yield f"{package['name']} {package['version']}: {path.relative_to(crate).as_posix()}", read(path)


def standard_library() -> Iterator[Notice]:
    sysroot = subprocess.run(["rustc", "--print", "sysroot"], check=True, stdout=subprocess.PIPE).stdout
    folder = Path(sysroot.decode().strip(), "share/doc/rust")
    page = read(folder / "COPYRIGHT-library.html").partition("<body>")[2]
    text = html.unescape(re.sub(r"<[^>]*>", "", page))
    yield "Rust's standard library", re.sub(r"\n\s*\n", "\n\n", text)
    # That page only names the licences of the library's own files, and of its routines from LLVM.
    for name in ["Apache-2.0", "MIT", "BSD-2-Clause", "LLVM-exception", "Unicode-3.0"]:
        yield f"Rust's standard library ({name})", read(folder / f"licenses/{name}.txt")


def document(target: str, notices: list[Notice]) -> str:
    """Each distinct text once, under all that it covers."""
    covered = defaultdict(list)
    for title, text in notices:
        covered[text.replace("\r\n", "\n").strip("\n")].append(title)
    rule = "=" * 100
    parts = [f"trawl for {target} is built with the following work of others, under these terms."]
    parts += ["\n".join([rule, *titles, rule, "", text]) for text, titles in covered.items()]
    return "\n\n".join(parts) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", required=True, metavar="TRIPLE")
    parser.add_argument("--wheel", action="store_true", help="for the Python package")
    parser.add_argument("--output", required=True, type=Path)
    options = parser.parse_args()
    target = options.target
    if not target.endswith(KNOWN_TARGETS):
        parser.error(f"the notices are known only for targets that end in {', '.join(KNOWN_TARGETS)}")
    runtime = [(title, read(path)) for title, path in MINGW.items() if target.endswith("-windows-gnu")]
    runtime += standard_library()
    listing = cargo_about(ROOT / ("python/Cargo.toml" if options.wheel else "Cargo.toml"), target)
    options.output.write_bytes(document(target, [*crates(listing), *runtime]).encode())


if __name__ == "__main__":
    main()
