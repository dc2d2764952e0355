"""`solve`, and its steps."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from . import _native
from ._call import Names, Patterns, Table, level_options, objects, run, techniques
from ._native import Position
from ._puzzles import chosen


@dataclass(frozen=True)
class Step:
    """One step of a path.

    Attributes:
        technique: Its name, such as "x_wing"; on a scale of Berthier's, such as "single" or "or-whip".
        rating: On Sudoku Explainer's scale; or on Berthier's its length, where a single counts as 0.
        placements: The digits that it places, such as "5r4c2".
        eliminations: The candidates that it proves false.
        reason: Why, in one sentence. A path on a scale of Berthier's has only `details`.
        details: All that `trawl solve --format json` says of it: cells, chains, nested steps, a finding.
    """

    technique: str
    rating: float
    placements: list[str]
    eliminations: list[str]
    reason: str
    details: dict[str, Any] = field(repr=False)

    def __str__(self) -> str:
        effects = [f"{one[1:]}={one[0]}" for one in self.placements]
        effects += [f"{one[1:]}<>{one[0]}" for one in self.eliminations]
        return f"{self.technique} ({self.rating}) => {', '.join(effects)}. {self.reason}".rstrip()


@dataclass(frozen=True)
class Answer:
    """What `solve` found. `print` gives a step to a line, and `verify` checks it.

    Attributes:
        position: Where the first step applies.
        steps: The path, or else the steps that were asked for.
        solution: The only solution, as 81 digits, whether or not the steps reach it.
        solved: Whether the steps are a path that reaches it.
        ratings: Of a path, "er", "ep" and "ed" with their techniques, or else one such as "b_rating".
        after: With `technique`, how many steps of the path lead to `position`.
        timed_out: Whether the path ends early because the time ran out.
        hard_steps: Of a path on Sudoku Explainer's scale, how many steps are rated 6.2 or more.
        nodes: Of such a path, the nodes of all its chains, nested ones included.
    """

    position: Position
    steps: list[Step]
    solution: str
    solved: bool
    ratings: dict[str, Any]
    after: int
    timed_out: bool
    hard_steps: int | None
    nodes: int | None
    _object: dict[str, Any] = field(repr=False)

    def post(self, name: str | None = None) -> str:
        """The steps as BBCode for the forum, under the puzzle's name if you give one."""
        return _native.post(self.position, self._json(), name)

    def page(self, title: str = "Sudoku, step by step") -> str:
        """An HTML page that steps through them on the board. A path on a scale of Berthier's has none."""
        if "scale" in self._object:
            raise ValueError("a path on one of Berthier's scales has no page")
        return _native.page(self.position, self._json(), title, self.solution)

    def _json(self) -> str:
        return json.dumps(self._object | {"steps": [step.details for step in self.steps]})

    def __str__(self) -> str:
        return "\n".join(f"{number:3}. {step}" for number, step in enumerate(self.steps, 1))

    def __repr__(self) -> str:
        return f"<Answer of {len(self.steps)} steps, solved={self.solved}, ratings={self.ratings}>"


def solve(
    puzzle: Table | Position,
    *,
    where: str | None = None,
    short: bool = False,
    allow: float | None = None,
    effort: int | None = None,
    seed: int | None = None,
    next: bool = False,
    all_steps: bool = False,
    technique: str | None = None,
    explainer: bool = False,
    braids: bool = False,
    scale: str | None = None,
    groups: bool = False,
    cyclic: bool = False,
    all_impossible: int | None = None,
    enable: Names = (),
    disable: Names = (),
    patterns: Patterns | None = None,
    exotic_rating: Mapping[str, float] | None = None,
    timeout: float | None = None,
    encoding: str | None = None,
    progress: bool | None = None,
) -> Answer:
    """Solves one puzzle step by step, by the easiest technique or else by few hard steps.

    A puzzle without exactly one solution raises ValueError.

    Args:
        puzzle: One puzzle or position, or a file, a table or a DataFrame that holds one.
        where: Of tables and DataFrames, take only the row that meets this SQL condition.
        short: Look for a path with few hard steps, with the help of the patterns. No step is harder than
            the hardest with `enable="exotic"`. It takes a few seconds.
        allow: With `short`, allow steps up to this rating where the usual path has none as hard.
        effort: With `short`, search so many times as long, up to 100.
        seed: With `short`, the same seed gives the same path, and another may give a shorter one.
        next: Give only the next step.
        all_steps: Give all steps that apply now.
        technique: Give the steps of this technique: those that apply now, or else where the path
            first has any.
        explainer: Use only the techniques of Sudoku Explainer, for the path that `rate` follows.
        braids: Use only singles and Berthier's braids, for a path that attains the B rating.
        scale: Give a path that attains the rating on this scale: "w", "gw", "gb", "tridagon-level" or
            "impossible-level".
        groups: For a level; see `rate`.
        cyclic: For a level; see `rate`.
        all_impossible: For a level; see `rate`.
        enable: Use these patterns as techniques; see `rate`.
        disable: Leave out these families of techniques.
        patterns: Use these as techniques too; see `scan`.
        exotic_rating: Put exotic techniques at other ratings, as in {"junior_exocet": 9.4}.
        timeout: Give up after so many seconds. A path so far is given with a warning; otherwise
            this raises ValueError. With `short`, the search ends, and the best path so far is given.
        encoding: That of files without a byte order mark, such as "cp1251". The default is UTF-8.
        progress: Whether to show a progress bar. The default is in a notebook or a terminal.
    """
    keywords = {
        "encoding": encoding,
        "puzzle": chosen(puzzle, where),
        "short": short,
        "allow": allow,
        "effort": effort,
        "seed": seed,
        "next": next,
        "all_steps": all_steps,
        "technique": technique,
        "explainer": explainer,
        "braids": braids,
        "scale": scale,
        **level_options(groups, cyclic, all_impossible),
        **techniques(enable, disable, patterns, exotic_rating),
        "timeout": timeout,
    }
    [answer] = objects(run(_native.solve, keywords, progress, stands=_has_steps)[0])
    givens = puzzle.givens if isinstance(puzzle, Position) else answer["puzzle"]
    position = Position._of_line(answer["position"], givens)
    column = answer.get("scale")
    return Answer(
        position=position,
        steps=[_of_berthier(step) if column else _step(step) for step in answer["steps"]],
        solution=position.solutions()[0],
        solved=answer.get("solved", False),
        ratings={column: answer[column]} if column else answer.get("ratings", {}),
        after=answer.get("after", 0),
        timed_out=answer.get("timed_out", False),
        hard_steps=answer.get("hard_steps"),
        nodes=answer.get("nodes"),
        _object=answer,
    )


def _has_steps(output: bytes) -> bool:
    return any("steps" in answer for answer in objects(output))


def _step(step: dict[str, Any]) -> Step:
    return Step(
        step["technique"], step["rating"], step["placements"], step["eliminations"], step["reason"], step
    )


def _of_berthier(step: dict[str, Any]) -> Step:
    placements = [step["candidate"]] if step["technique"] == "single" else []
    eliminations = [step["target"]] if "target" in step else step.get("eliminations", [])
    return Step(step["technique"], step["length"], placements, eliminations, "", step)
