"""`show` and `verify`, and the findings that draw themselves."""

import html
import io
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, SupportsIndex, overload

import polars as pl

from . import _native
from ._call import (
    File,
    Input,
    Names,
    Patterns,
    Puzzles,
    objects,
    pattern_files,
    run,
    several,
)
from ._native import Position
from ._puzzles import chosen, inputs
from ._solve import Answer

# A board is some 20 kB of a notebook.
MOST_BOARDS = 20


@dataclass(frozen=True)
class Finding:
    """One instance of a pattern. Jupyter draws it, and `print` gives it as a post for the forum.

    Attributes:
        pattern: The narrowest name that fits, such as "junior_exocet".
        evidence: Where the pattern lies. Its fields depend on the pattern.
        eliminations: The candidates that it proves false, such as "2r4c2".
        position: The position in which it was found.
        puzzle: The puzzle that basics led there from, or None for pencil marks.
        source: The puzzle's file.
        line: The puzzle's line there, or its number in a list, counted from 1.
        after: For a row of a table that was scanned with `after`, that rating. The position is then the
            one that the steps up to it leave.
        pencil_marks: For pencil marks whose givens are known, both as a line of HoDoKu's.
    """

    pattern: str
    evidence: dict[str, Any] = field(repr=False)
    eliminations: list[str]
    position: Position = field(repr=False)
    puzzle: str | None = field(repr=False)
    source: str
    line: int
    after: float | None = field(default=None, repr=False)
    pencil_marks: str | None = field(default=None, repr=False)

    def svg(self) -> str:
        """The board with the finding drawn on it, and a legend."""
        return _native.svg(self.position, json.dumps(self._fields()))

    def png(self) -> bytes:
        """The same picture as PNG."""
        return _native.png(self.svg())

    def __str__(self) -> str:
        return _native.describe(self.position, json.dumps(self._fields())).rstrip()

    def _fields(self) -> dict[str, Any]:
        return {"pattern": self.pattern, "evidence": self.evidence, "eliminations": self.eliminations}

    def _repr_svg_(self) -> str:
        return self.svg()

    def _repr_html_(self) -> str:
        place = f"{self.source}:{self.line}"
        text = html.escape(f"{self.puzzle or 'Pencil marks'}\n{place}\n\n{self}")
        return (
            '<div style="display:flex;flex-wrap:wrap;gap:1em;margin-bottom:1em">'
            f'{self.svg()}<pre style="flex:1 1 30em;white-space:pre-wrap">{text}</pre></div>'
        )


class Findings(list[Finding]):
    """A list of findings. Jupyter draws the first 20.

    Attributes:
        notes: What is left out, in sentences.
        cut: Whether the search in some puzzle ended before it had listed all its findings.
    """

    def __init__(self, findings: Iterable[Finding] = ()) -> None:
        super().__init__(findings)
        self.notes: list[str] = []
        self.cut = False

    @overload
    def __getitem__(self, index: SupportsIndex) -> Finding: ...
    @overload
    def __getitem__(self, index: slice) -> "Findings": ...
    def __getitem__(self, index: SupportsIndex | slice) -> "Finding | Findings":
        # A slice draws itself too.
        return (
            Findings(super().__getitem__(index)) if isinstance(index, slice) else super().__getitem__(index)
        )

    def __str__(self) -> str:
        return "\n\n".join([*map(str, self), *self.notes]) or "No pattern found."

    def _repr_html_(self) -> str:
        notes = self.notes[:MOST_BOARDS] if self or self.notes else ["No pattern found."]
        if len(self) > MOST_BOARDS:
            notes.insert(0, f"The first {MOST_BOARDS} of {len(self):,} findings are drawn.")
        boards = "".join(finding._repr_html_() for finding in self[:MOST_BOARDS])
        return boards + "".join(f"<p>{html.escape(note)}</p>" for note in notes)


def show(
    puzzles: Puzzles,
    pattern: Names = (),
    *,
    where: str | None = None,
    all: bool = False,
    with_: Names = (),
    patterns: Patterns | None = None,
    threads: int | None = None,
    encoding: str | None = None,
    progress: bool | None = None,
) -> Findings:
    """The findings that `trawl show` prints, puzzle after puzzle.

    These are the best of each pattern, and any other that removes something new. A puzzle without
    exactly one solution raises ValueError.

    Args:
        puzzles: Files, puzzles or positions. Pencil marks are searched as they stand.
        pattern: Give all the findings of these patterns or flags, such as "junior_exocet", and no others.
        where: Of tables and DataFrames, take only the rows that meet this SQL condition.
        all: Give every finding, even those that remove nothing or nothing new.
        with_: Look for costly patterns too: "floors", "floors-5", "impossible", "more-exocets".
        patterns: Look for these too; see `scan`.
        threads: How many threads do the work. The default is one for each core.
        encoding: That of files without a byte order mark, such as "cp1251". The default is UTF-8.
        progress: Whether to show a progress bar. The default is in a notebook or a terminal.
    """
    names, findings = several(pattern), Findings()
    keywords = {
        "encoding": encoding,
        "puzzles": chosen(puzzles, where),
        "pattern": names,
        "with_": several(with_),
        "patterns": pattern_files(patterns),
        "threads": threads,
    }
    output, _ = run(_native.show, keywords, progress)
    for shown in objects(output):
        best, notes = _native.digest(json.dumps(shown["findings"]), shown["cut"], all, names)
        known = ("puzzle", "source", "line", "after", "pencil_marks")
        place = {name: shown[name] for name in known if name in shown}
        position = Position._of_line(shown["position"], shown["puzzle"])
        findings += [Finding(**finding, position=position, **place) for finding in json.loads(best)]
        for note in notes:
            findings.notes.append(f"{shown['source']}:{shown['line']}: {note}")
        findings.cut |= shown["cut"]
    return findings


@dataclass(frozen=True)
class Verification:
    """What `verify` found. It is true if every claim was checked, and none was rejected.

    Attributes:
        accepted: How many findings, steps and statements hold.
        rejections: For each that does not, and each claim that could not be checked, its place and the reason.
        verdicts: For each statement of a post or of your own that holds, what it is and its
            `eliminations`, as `trawl verify --format json` gives them.
    """

    accepted: int
    rejections: list[str]
    verdicts: list[dict[str, Any]]

    def __bool__(self) -> bool:
        return not self.rejections


def verify(
    subject: Finding | Iterable[Finding] | Answer | Iterable[Answer] | Puzzles,
    *,
    truths: Names = (),
    links: Names = (),
    exocet: Names = (),
    logic: File | None = None,
    patterns: Patterns | None = None,
    threads: int | None = None,
    encoding: str | None = None,
    progress: bool | None = None,
) -> Verification:
    """Checks findings or paths from their arguments alone, or checks your own exocet, or truths and links.

    A rejection is a result, and raises nothing.

    Args:
        subject: Findings; a table of findings, as a file or a DataFrame; what `solve` gives; or a post
            with a path, or with a position and its logic, as a file or a text. With `truths`, `exocet` or
            `logic`, it is puzzles or positions.
        truths: Such as "2789R2457 r6c6".
        links: Written in the same way.
        exocet: Such as "base r7c56 target r8c3 r9c9", with any eliminations after "=>".
        logic: A file, or a text of several lines, with XSudo's Truths and Links lines, or with exocets.
        patterns: Hold the findings of patterns from a file to these definitions.
        threads: How many threads do the work. The default is one for each core.
        encoding: That of files without a byte order mark, such as "cp1251". The default is UTF-8.
        progress: Whether to show a progress bar. The default is in a notebook or a terminal.
    """
    own = {
        "truths": " ".join(several(truths)) or None,
        "links": " ".join(several(links)) or None,
        "exocet": several(exocet) or None,
        "logic": logic and [_file_or_text(logic, "<logic>")],
    }
    given: Any = subject
    checked = inputs(given) if any(own.values()) else _to_check(given)
    keywords = {
        "encoding": encoding,
        **own,
        "subject": checked,
        "patterns": pattern_files(patterns),
        "threads": threads,
    }
    lines = objects(run(_native.verify, keywords, progress)[0])
    verdicts = [line for line in lines if line.get("accepted") is True]
    rejections = [
        line["place"]
        + (": finding {finding} ({pattern})" if "finding" in line else "").format(**line)
        + f": {line['reason']}"
        for line in lines
        if "reason" in line
    ]
    accepted = len(verdicts) + sum(line["accepted"] for line in lines if "file" in line)
    return Verification(accepted, rejections, verdicts)


def _file_or_text(given: File, name: str) -> Input:
    is_text = isinstance(given, str) and "\n" in given
    return (name, [str(given)]) if is_text else given


def _to_check(subject: Any) -> list[Input]:
    if isinstance(subject, pl.LazyFrame):
        subject = subject.collect()
    if hasattr(subject, "columns"):
        pl.DataFrame(subject).write_parquet(table := io.BytesIO())
        return [("findings", table.getvalue())]
    if isinstance(subject, str | os.PathLike):
        return [_file_or_text(subject, "<text>")]
    items = several(subject)
    if any(isinstance(item, Position) for item in items):
        raise ValueError("a position needs `truths` and `links`, `exocet` or `logic`")
    kinds = {type(item) for item in items}
    if Answer in kinds:
        if len(kinds) > 1:
            raise ValueError("paths are checked by themselves, and not together with other things")
        return [("<paths>", [item._json() for item in items])]
    if not any(isinstance(item, Finding) for item in items):
        return [os.fspath(item) for item in items]
    # Neighbours of one puzzle share an object, so that its position is worked out once.
    shown: list[dict[str, Any]] = []
    for item in items:
        place = {"source": item.source, "line": item.line, "puzzle": item.puzzle, "after": item.after}
        place |= {"position": item.position.line, "pencil_marks": item.pencil_marks}
        if not shown or any(shown[-1][name] != value for name, value in place.items()):
            shown.append(place | {"findings": []})
        shown[-1]["findings"].append(item._fields())
    return [("<findings>", [json.dumps(puzzle) for puzzle in shown])]
