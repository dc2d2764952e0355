"""A release archive has all that its manual needs, and its checks notice when it does not."""

import hashlib
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
sys.path.append(str(ROOT / "scripts"))

import release_archive
import release_manual
import release_notices

TARGET = "x86_64-unknown-linux-gnu"


def write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def release(checkout: Path, binary: Path, output: Path) -> subprocess.CompletedProcess[str]:
    write(output, {"notices": "Of others"})
    options = [
        "--target",
        TARGET,
        "--built",
        binary.parent,
        "--notices",
        output / "notices",
        "--output",
        output,
    ]
    command = [sys.executable, checkout / "scripts/release_archive.py", *options]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)


def test_the_archive_is_whole(binary: Path, tmp_path: Path) -> None:
    done = release(ROOT, binary, tmp_path)
    assert done.returncode == 0, done.stderr
    (archive,) = tmp_path.glob(f"trawl-*-{TARGET}.tar.gz")
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    assert Path(f"{archive}.sha256").read_text() == f"{digest}  {archive.name}\n"

    shutil.unpack_archive(archive, tmp_path / "unpacked")
    (folder,) = (tmp_path / "unpacked").iterdir()
    files = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    tracked = set(release_archive.tracked())
    assert tracked | {"man/trawl.1", "man/trawl-scan.1", "completions/trawl.bash"} <= files
    added = {name.split("/")[0] for name in files - tracked}
    assert added == {"trawl", "man", "completions", "THIRD-PARTY-NOTICES.txt"}
    assert (folder / "THIRD-PARTY-NOTICES.txt").read_text() == "Of others"


def test_no_archive_is_made_if_the_manual_needs_an_untracked_file(binary: Path, tmp_path: Path) -> None:
    checkout = tmp_path / "checkout"
    names = ["Cargo.toml", "datasets/examples.csv", "scripts/release_archive.py", "scripts/release_manual.py"]
    write(checkout, {name: (ROOT / name).read_text(encoding="utf-8") for name in names})
    write(checkout, {"README.md": "Run `trawl scan datasets/new.txt`."})
    subprocess.run("git init --quiet && git add .", shell=True, cwd=checkout, check=True)
    write(checkout, {"datasets/new.txt": ""})

    done = release(checkout, binary, tmp_path / "dist")
    assert done.returncode == 1
    assert done.stderr.splitlines()[1:] == ["README.md needs datasets/new.txt"]
    assert not any((tmp_path / "dist").glob("trawl-*"))


@pytest.mark.parametrize(
    ("text", "needed"),
    [
        ("[a page](gone.md#part)", "gone.md"),
        ("![a picture](pictures/gone.svg)", "pictures/gone.svg"),
        ('<img src="gone.svg">', "gone.svg"),
        ("[a page]: gone.md", "gone.md"),
        ("[outside](../../outside.txt)", "../../outside.txt"),
        ("Submit scripts/gone.slurm.", "scripts/gone.slurm"),
        ("```console\n$ ./scripts/gone --now\n```", "scripts/gone"),
        ("    cp scripts/*.toml .", "scripts/*.toml"),
        ("[here](../scripts/here#part), [above](#part), `scripts/here`, `scripts/*`, `scripts/`", None),
        ("[away](https://example.org/scripts/gone), `parts/1.parquet`, `scripts/NAME.py`, `a[0](b)`", None),
        ("    mkdir -p scripts/new && cp scripts/here scripts/new", None),
    ],
)
def test_what_a_page_needs(text: str, needed: str | None, tmp_path: Path) -> None:
    write(tmp_path, {"archive/docs/page.md": text, "archive/scripts/here": "", "outside.txt": ""})
    expected = [f"docs/page.md needs {needed}"] if needed else []
    assert release_manual.missing(tmp_path / "archive", {"scripts"}) == expected


def test_a_compilers_runtime_is_not_taken_for_part_of_windows() -> None:
    foreign = ["VCRUNTIME140.dll", "libgcc_s_seh-1.dll", "libwinpthread-1.dll"]
    names = ["KERNEL32.dll", "api-ms-win-core-synch-l1-2-0.dll", *foreign]
    assert release_archive.foreign_dlls("".join(f"\tDLL Name: {name}\n" for name in names)) == foreign
    with pytest.raises(SystemExit):
        release_archive.foreign_dlls("file format elf64-x86-64")


@pytest.mark.parametrize("recognised", [True, False])
def test_the_notices_inside_a_crate_are_found(recognised: bool, tmp_path: Path) -> None:
    wanted = {"NOTICE.txt": "a notice", "c/COPYING": "of C code", "assets/fonts/LICENSE": "of fonts"}
    write(
        tmp_path, {**wanted, "LICENSE": "its own", "tests/LICENSE": "of a sample", "src/license.rs": "code"}
    )
    package = {"id": "a", "name": "a", "version": "1", "source": "registry", "authors": []}
    package["manifest_path"] = str(tmp_path / "Cargo.toml")
    licence = {
        "id": "MIT",
        "text": "listed",
        "source_path": recognised or None,
        "used_by": [{"crate": package}],
    }
    notices = release_notices.crates({"licenses": [licence], "crates": [{"package": package}]})
    expected = ["listed", *wanted.values(), *([] if recognised else ["its own"])]
    assert sorted(text for _, text in notices) == sorted(expected)


def test_every_tracked_name_suits_windows_and_macos() -> None:
    paths = {part for name in release_archive.tracked() for part in [Path(name), *Path(name).parents[:-1]]}
    illegal = re.compile(r'[<>:"\\|?*\x00-\x1f]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE)
    assert [path for path in paths if illegal.search(path.name)] == []
    assert [name for name, count in Counter(str(path).lower() for path in paths).items() if count > 1] == []
