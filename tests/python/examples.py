"""Well-known puzzles."""

import random

# By tarek.
FATA_MORGANA = "........3..1..56...9..4..7......9.5.7.......8.5.4.2....8..2..9...35..1..6........"
GOLDEN_NUGGET = ".......39.....1..5..3.5.8....8.9...6.7...2...1..4.......9.8..5..2....6..4..7....."
# By coloin.
PLATINUM_BLONDE = ".......12........3..23..4....18....5.6..7.8.......9.....85.....9...4.5..47...6..."
# By JPF.
EASTER_MONSTER = "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1"
# By eleven.
ELEV_91 = "1......8...71....6.9.....5...56....7..17.4..5......34.57.2.............2..2.61..."
ELEV_318 = ".....67...5.1...3...9.2...42..........8.4...29.46..........7.6....3..1..8.......5"
# By champagne.
GP_H1521 = "98.7.....7.6...8...54......6..8..3......9..2......4..1.3.6..7......5..9......1..4"
# Quoted by champagne.
VIRUS_SAMPLE = ".........1....72...7..84.6...8....93.6..4..7.93....6...9.73..8...59....2........."
JELLYFISH = "1.......2.3..4..5...25.67....89.15......7......74.52....16.79...6..9..1.9.......8"
SYMMETRIC = "9.....8...7..6......5..4..3.....35...4..9..2...61....42..5.........8..7...1..6..5"


def peers(cell):
    """The cells, counted from 0, that share a house with this one."""

    def houses(each):
        return each // 9, each % 9, each // 27 * 3 + each % 9 // 3

    return {
        other
        for other in range(81)
        if other != cell and any(a == b for a, b in zip(houses(cell), houses(other), strict=True))
    }


def candidates(puzzle):
    """For each empty cell, the digits that no given rules out."""
    return {
        cell: set("123456789") - {puzzle[peer] for peer in peers(cell)}
        for cell in range(81)
        if puzzle[cell] == "."
    }


def candidate_line(marks):
    """The 729 characters of a position, from the digits of each cell."""
    return "".join(digit if digit in marks[cell] else "." for cell in range(81) for digit in "123456789")


def name(cell):
    return f"r{cell // 9 + 1}c{cell % 9 + 1}"


PUZZLES = [value for name, value in globals().copy().items() if name.isupper()]


def own_list():
    """Relabelled examples with made-up fields, some of them twice, and a few bad lines."""
    rng = random.Random(5)
    lines = []
    for number in range(700):
        puzzle = rng.choice(PUZZLES).translate(str.maketrans("12345", "".join(rng.sample("12345", 5))))
        ratings = sorted((rng.randint(100, 119) / 10 for _ in range(3)), reverse=True)
        author = rng.choice(["tarek", "eleven", "GP", "Zoë", ""])
        fields = [*(ratings if number % 9 else [""] * 3), author, f"n{number}", number]
        lines.append(";".join(map(str, [puzzle[number % 50 == 0 :], *fields])))
    return lines
