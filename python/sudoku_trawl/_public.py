"""The names that the package offers."""

from ._compare import Comparison, compare
from ._dedupe import Deduped, dedupe
from ._findings import Finding, Findings, Verification, show, verify
from ._mine import Mined, mine
from ._native import Position, cells, peers
from ._search import search
from ._solve import Answer, Step, solve
from ._stats import stats
from ._tables import canonical, floors, generate, rate, read, scan

__all__ = [
    "Answer",
    "Comparison",
    "Deduped",
    "Finding",
    "Findings",
    "Mined",
    "Position",
    "Step",
    "Verification",
    "canonical",
    "cells",
    "compare",
    "dedupe",
    "floors",
    "generate",
    "mine",
    "peers",
    "rate",
    "read",
    "scan",
    "search",
    "show",
    "solve",
    "stats",
    "verify",
]
