#!/usr/bin/env python3
"""Checks that every crate that can be built into trawl or its Python package has a permissive licence."""

import subprocess
import sys
import tomllib
from pathlib import Path

from license_expression import Licensing

PERMISSIVE = tomllib.loads(Path(__file__).with_name("about.toml").read_text(encoding="utf-8"))["accepted"]


def is_permissive(expression: str) -> bool:
    """Whether some choice that an SPDX expression offers has permissive licences only."""
    if not expression.strip():
        return False
    licensing = Licensing()
    # Old crates write `/` for OR, and LLVM's exception only grants more.
    parsed = licensing.parse(expression.replace("/", " OR ").replace(" WITH LLVM-exception", ""))
    values = {name: licensing.TRUE if str(name) in PERMISSIVE else licensing.FALSE for name in parsed.symbols}
    return bool(parsed.subs(values, simplify=True) == licensing.TRUE)


def main() -> None:
    command = [
        "cargo",
        "tree",
        "--locked",
        "--workspace",
        "--edges=normal",
        "--target=all",
        "--prefix=none",
        "--format={p}|{l}",
    ]
    root = Path(__file__).resolve().parent.parent
    listing = subprocess.run(command, cwd=root, check=True, stdout=subprocess.PIPE, text=True).stdout
    crates = dict(line.removesuffix(" (*)").split("|") for line in listing.splitlines() if line)
    refused = {crate: licence for crate, licence in crates.items() if not is_permissive(licence)}
    for crate, licence in refused.items():
        print(f"{crate}: {licence or 'no licence named'}", file=sys.stderr)
    print(f"{len(crates) - len(refused)} of {len(crates)} crates have a permissive licence")
    sys.exit(1 if refused else 0)


if __name__ == "__main__":
    main()
