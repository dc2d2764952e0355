"""How each peer is run, and how its answers and ours are put in one form."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

# Each run has a folder of its own, with the puzzles in this file. Standard input and output go by files too.
LISTING, PRINTED = "puzzles.txt", "printed.txt"
# The baseline is this peer, so it is always there.
CRATE = "sudoku"

Command = list[str | Path]


@dataclass(frozen=True)
class Peer:
    name: str
    # Its command line, from its path and our lines.
    command: Callable[[Path, list[str]], Command]
    # Its answer for each puzzle, from the folder where it ran. A generator has none.
    answers: Callable[[Path, list[str]], list[str]] | None = None
    # The column of our table that has the same answer. Without one, our command prints it.
    column: str = ""
    # The answer in one of our lines.
    part: Callable[[str], str] = str
    # It has our definition, so a difference is a fault in one of the two.
    is_exact: bool = False
    # Its options for a run that does only the work that its command repeats. That time is taken off.
    repeated: tuple[str, ...] = ()


def lines(file: Path) -> list[str]:
    return file.read_text(errors="replace").splitlines()


def tdoku_answers(folder: Path, _puzzles: list[str]) -> list[str]:
    fields = [line.split(":") for line in lines(folder / PRINTED)]
    return [solution if count == "1" else "" for _puzzle, count, solution in fields]


def skfr_answers(folder: Path, puzzles: list[str]) -> list[str]:
    """The puzzles that it gives up on go to another file."""
    rated = dict(re.findall(r"(\S{81}) ED=([\d.]+)", (folder / "puzzles_rat.txt").read_text()))
    return [rated.get(puzzle, "") for puzzle in puzzles]


def skmpp2_answers(folder: Path, puzzles: list[str]) -> list[str]:
    """It writes a line for each find."""
    having = {line[:81] for line in lines(folder / "found_file1.txt")}
    return ["true" if puzzle in having else "false" for puzzle in puzzles]


def shc_answers(folder: Path, _puzzles: list[str]) -> list[str]:
    _title, *ratings = lines(folder / "shc.txt")
    return ratings


def shc_command(jar: Path, ours: list[str]) -> Command:
    depths, lengths = zip(*map(str.split, ours), strict=True)
    scale = {"2": "BxB", "3": "BxBB"}.get(max(depths), "B")
    # SHC gives up past a length that it must be told.
    longest = max(lengths, key=int)
    return ["java", "-jar", jar, scale, "-max-length", longest, "-input", LISTING, "-output", "shc.txt"]


def skmpp2(task: int, column: str) -> Peer:
    return Peer(
        "skmpp2", lambda path, _: [path, f"-c{task}", f"-i{LISTING}", "-ofound"], skmpp2_answers, column
    )


def generator(option: str) -> Peer:
    return Peer(CRATE, lambda path, ours: [path, option, str(len(ours))])


# Once it has counted to two, it solves the puzzle again to print the solution.
TDOKU = Peer("tdoku", lambda path, _: [path, "2"], tdoku_answers, "solution", is_exact=True, repeated=("1",))
SKFR = Peer("skfr", lambda path, _: [path, "-ipuzzles"], skfr_answers, part=lambda line: line.split("/")[0])
SKMPP2_EXOCETS, SKMPP2_LOOPS = skmpp2(130, "exocet"), skmpp2(125, "v_loop")
SHC = Peer("SHC", shc_command, shc_answers, part=lambda line: line.split()[1], is_exact=True)
PEERS = {
    "tdoku": "the program that its example/solve.c makes",
    "skfr": "skfr, built without OpenMP",
    "skmpp2": "champagne's skmpp2",
    "SHC": "SHC.jar; it needs java, and takes minutes",
}
