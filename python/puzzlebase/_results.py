"""The result types of `Tablebase`."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from puzzlebase._tablebase import Tablebase

Status = Literal["optimal", "solved", "unfinished", "illegal", "unreadable"]


class Move(NamedTuple):
    """A legal move, and the position that it leads to."""

    move: str
    """Its token, such as `1:U`."""
    position: str
    """The position after it."""
    distance: int | None
    """The distance from there, or None if that is unsolvable."""


class Score(NamedTuple):
    """The score of one attempt."""

    status: Status
    """The outcome. "solved" means solved in more moves than the optimum."""
    optimal: int | None
    """The distance at the start, or None if that is unsolvable."""
    length: int
    """The number of legal moves that were played."""
    distances: list[int | None]
    """The distance after each move, or None where the puzzle can no longer be solved."""
    reward: float
    """1 if it is optimal, above 0.5 if it is solved, and otherwise at most 0.5, for progress."""
    reason: str | None
    """Why it is illegal or unreadable."""


@dataclass(frozen=True)
class Solution:
    """A position's distance and an optimal solution. A notebook shows it as an image."""

    position: str
    """The one-line form, whose labels the moves use."""
    distance: int | None
    """The fewest moves, or None if it is unsolvable."""
    moves: list[str]
    """One optimal solution. It is empty if the position is solved or unsolvable."""
    best_moves: list[str]
    """Every move that lowers the distance."""
    why: str | None
    """The reason why the position is unsolvable, if it is."""
    tablebase: Tablebase = field(repr=False, compare=False)
    """The tablebase that found it."""

    def svg(self) -> str:
        """Returns the board after each move, as one SVG document."""
        return self.tablebase._tables.render_solution_svg(self.position)

    _repr_svg_ = svg
