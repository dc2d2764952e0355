"""Packs a built binary into a release archive, and checks the archive unpacked. scripts/release runs this.

The archive has every tracked file. The manual names scripts, notebooks and examples, and builds the Python
package from source, and all that is small beside the binary.
"""

import argparse
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from pathlib import Path

import release_manual

ROOT = Path(__file__).resolve().parent.parent
COMPLETIONS = {"bash": "trawl.bash", "zsh": "_trawl", "fish": "trawl.fish", "powershell": "_trawl.ps1"}
# Parts of every Windows 10. The runtimes of Visual C++ and MinGW are not.
SYSTEM_DLL = re.compile(
    r"(api-ms-win-[\w-]+|advapi32|bcrypt|bcryptprimitives|combase|kernel32|msvcrt|ntdll|ole32|oleaut32"
    r"|psapi|shell32|user32|userenv|ws2_32)\.dll",
    re.IGNORECASE,
)


def run(folder: Path, *command: str | Path) -> bytes:
    return subprocess.run(
        command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=True
    ).stdout


def trawl(target: str, binary: Path, *arguments: str) -> bytes:
    """Runs the binary in its own folder, through the emulator that Cargo would use for it."""
    runner = os.environ.get(f"CARGO_TARGET_{target.upper().replace('-', '_')}_RUNNER", "")
    return run(binary.parent, *runner.split(), binary, *arguments)


def tracked() -> list[str]:
    return run(ROOT, "git", "ls-files", "-z").decode().split("\0")[:-1]


def foreign_dlls(headers: str) -> list[str]:
    """Those DLLs in the output of `objdump -p` that a fresh Windows may lack."""
    imports = re.findall(r"DLL Name: (\S+)", headers)
    if not imports:
        sys.exit("objdump lists no DLL at all, so it cannot have read the binary")
    return [name for name in imports if not SYSTEM_DLL.fullmatch(name)]


def gather(folder: Path, target: str, built: Path, notices: Path) -> None:
    for name in tracked():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    shutil.copy(notices, folder / "THIRD-PARTY-NOTICES.txt")
    binary = Path(shutil.copy(built, folder))
    trawl(target, binary, "man", "--dir", "man")
    (folder / "completions").mkdir()
    for shell, name in COMPLETIONS.items():
        (folder / "completions" / name).write_bytes(trawl(target, binary, "completions", shell))


def disown(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    """Unpacked by root, a file would otherwise belong to whoever has the builder's user number."""
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


def pack(folder: Path, target: str) -> Path:
    if "windows" in target:
        return Path(shutil.make_archive(str(folder), "zip", folder.parent, folder.name))
    archive = folder.with_name(f"{folder.name}.tar.gz")
    with tarfile.open(archive, "w:gz", compresslevel=6) as tar:
        tar.add(folder, folder.name, filter=disown)
    return archive


def faults(target: str, binary: Path, version: str) -> list[str]:
    """What is wrong with the unpacked archive that holds this binary."""
    folder = binary.parent
    found = release_manual.missing(folder, {name.split("/")[0] for name in tracked() if "/" in name})
    if "windows" in target:
        headers = run(folder, "objdump", "-p", binary.name).decode(errors="replace")
        found += [f"{binary.name} needs {name}" for name in foreign_dlls(headers)]
    said = trawl(target, binary, "--version").decode().strip()
    if said != f"trawl {version}":
        found.append(f"the binary is {said}, and the source is {version}")
    trawl(target, binary, "scan", "datasets/examples.csv", "-o", "tried.parquet")
    if b"<svg" not in trawl(target, binary, "report", "tried.parquet", "-o", "-"):
        found.append("the report has no picture")
    if not trawl(target, binary, "print", "datasets/examples.csv", "-o", "-").startswith(b"%PDF-"):
        found.append("the printed puzzles are not a PDF")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", required=True, metavar="TRIPLE")
    parser.add_argument("--built", required=True, type=Path, help="the folder that has the binary")
    parser.add_argument("--notices", required=True, type=Path, help="what release_notices.py wrote")
    parser.add_argument("--output", required=True, type=Path, help="the folder for the archive")
    options = parser.parse_args()
    target = options.target
    manifest = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))
    version = manifest["workspace"]["package"]["version"]
    name = f"trawl-{version}-{target}"
    program = "trawl.exe" if "windows" in target else "trawl"

    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        gather(work / name, target, options.built / program, options.notices)
        archive = pack(work / name, target)
        shutil.unpack_archive(archive, work / "unpacked")
        binary = work / "unpacked" / name / program
        if found := faults(target, binary, version):
            sys.exit("\n".join([f"{archive.name} is not fit to release:", *found]))
        options.output.mkdir(parents=True, exist_ok=True)
        shutil.copy(archive, options.output)
        line = f"{hashlib.sha256(archive.read_bytes()).hexdigest()}  {archive.name}\n"
    (options.output / f"{archive.name}.sha256").write_bytes(line.encode())
    print(line, end="")


if __name__ == "__main__":
    main()
