"""The tables of one puzzle."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from puzzlebase import _native
from puzzlebase._options import format_options
from puzzlebase._registry import describe_puzzles
from puzzlebase._results import Move, Score, Solution

if TYPE_CHECKING:  # The command does not wait for NumPy to load.
    import numpy as np
    from numpy.typing import NDArray

StrPath = str | os.PathLike[str]


class Tablebase:
    """The exact distances of one puzzle's positions, in one metric.

    A position is a built-in name, or text in any of the puzzle's forms. A table that is missing is
    built when it is first needed. Bad input raises `ValueError`.

    A tablebase can be pickled, and threads and child processes can share it.

    Args:
        puzzle: The name of one of the puzzles below.
        metric: What counts as one move. The default is the puzzle's first.
        folder: The directory of the tables. The default is `$PUZZLEBASE_TABLES`, or else the
            platform's data directory.
        progress: Whether to show the progress of long calls on standard error.

    >>> Tablebase("cube").distances(["c4x4:C710,10", "c4x4:8000,1"]).tolist()
    [6, -1]
    """

    def __init__(
        self,
        puzzle: str,
        metric: str | None = None,
        folder: StrPath | None = None,
        progress: bool = True,
    ) -> None:
        folder = folder or os.environ.get("PUZZLEBASE_TABLES") or _native.get_default_directory()
        if folder is None:
            raise ValueError("this account has no data directory: pass `folder`")
        # A worker may run in another directory.
        self._directory = Path(os.path.expanduser(folder)).absolute()
        self._progress = progress
        self._tables = _native.Tables(puzzle, metric, self._directory, progress)

    @property
    def puzzle(self) -> str:
        """The puzzle's name."""
        return self._tables.puzzle

    @property
    def metric(self) -> str:
        """What counts as one move."""
        return self._tables.metric

    @property
    def folder(self) -> Path:
        """The directory of the tables."""
        return self._directory

    def __repr__(self) -> str:
        return f"Tablebase({self.puzzle!r}, metric={self.metric!r}, folder={str(self.folder)!r})"

    def __reduce__(self) -> tuple[type[Tablebase], tuple[str, str, Path, bool]]:
        return type(self), (self.puzzle, self.metric, self.folder, self._progress)

    def distance(self, position: str) -> int | None:
        """The fewest moves that solve a position, or None if it is unsolvable."""
        return self._tables.distance(position)

    def distances(self, positions: Iterable[str]) -> NDArray[np.int32]:
        """The distance of each position, or -1 where it is unsolvable. It uses all cores.

        The error for a bad position names its index.
        """
        return self._tables.distances(_to_iterable(positions))

    def solve(self, position: str) -> Solution:
        """Finds an optimal solution."""
        return Solution(*self._tables.solve(position), self)

    def moves(self, position: str) -> list[Move]:
        """Every legal move, with its next position. A solved position has none."""
        return list(map(Move._make, self._tables.moves(position)))

    def after(self, position: str, moves: str | Iterable[str]) -> str:
        """The position after some moves. An illegal one raises `ValueError`."""
        return self._tables.after(position, _join_moves(moves))

    def score(self, position: str, moves: str | Iterable[str]) -> Score:
        """Scores an attempt: a list of moves, or text, which may be a model's whole reply.

        An invalid attempt gets a status, and raises nothing.
        """
        return Score._make(self._tables.score(position, _join_moves(moves)))

    def observe(
        self, positions: Iterable[str], shape: Sequence[int] | None = None
    ) -> NDArray[np.uint8]:
        """The whole state of each position as 0s and 1s, by position, plane, row and column.

        Smaller boards are padded with zeros: to the largest one, or to `shape`, such as an
        environment's `observation_space.shape`.
        """
        return self._tables.observe(_to_iterable(positions), shape)

    def best_actions(
        self, positions: Iterable[str], shape: Sequence[int] | None = None
    ) -> NDArray[np.uint8]:
        """For each position, 1 for each action that lowers the distance. It uses all cores.

        Actions are numbered as in an environment with the shape that `observe` gives for the same
        arguments, and are optimal in that environment's metric.

        >>> Tablebase("bloxorz").best_actions(["SooT"]).tolist()
        [[0, 0, 0, 1, 0, 0, 0, 0]]
        """
        return self._tables.best_actions(_to_iterable(positions), shape)

    def prompt(self, position: str) -> str:
        """The rules, the board and how to answer, with no hint of the answer."""
        return self._tables.prompt(position)

    def text(self, position: str) -> str:
        """The board, drawn with characters."""
        return self._tables.text(position)

    def svg(self, position: str) -> str:
        """The board, as an SVG document."""
        return self._tables.svg(position)

    def png(self, position: str, scale: float = 2) -> bytes:
        """The board, as a PNG file's bytes. At a scale of 1, a cell is 36 pixels wide."""
        return _native.render_png(self.svg(position), scale)

    @overload
    def export(
        self, position: str | Iterable[str] | None = None, *, out: None = None, **options: Any
    ) -> list[dict[str, Any]]: ...

    @overload
    def export(
        self,
        position: str | Iterable[str] | None = None,
        *,
        out: StrPath,
        format: str | None = None,
        force: bool = False,
        **options: Any,
    ) -> int: ...

    def export(
        self,
        position: str | Iterable[str] | None = None,
        *,
        out: StrPath | None = None,
        format: str | None = None,
        force: bool = False,
        **options: Any,
    ) -> list[dict[str, Any]] | int:
        """Samples a set of instances, easiest first. It warns if there are fewer than requested.

        Args:
            position: Sample from the positions with this one's board, pieces and goal. A list of
                positions gives a row for each instead.
            out: A file or directory to write, instead of returning the rows.
            format: For `out`: "jsonl", "csv", "parquet", "html" or "native".
            force: Replace `out` if it exists.
            **options: The command's options. How many: `count`, `uniform`, `per_distance`,
                `hardest`, `all`, `reachable`. Which: `distance=(8, 12)`, `seed`, `distinct`,
                `minimal`, `unique`, `unsolvable`, `pack`, `start=(1, 2)`. Which space: the
                puzzle's own options, such as `size=(7, 7)`. Columns: `fields=["position"]`.
                Splits: `split={"train": 0.8, "test": 0.2}`, `split_by`, `side="train"`.

        Returns:
            The rows, as the command's JSON has them. With `out`, their count.
        """
        like = position if isinstance(position, str) else None
        positions = None if position is None or like is not None else list(_to_iterable(position))
        keywords = like, format_options(options)
        result: list[dict[str, Any]] | int
        if out is not None:
            result, shortfall = self._tables.export_files(keywords, positions, out, format, force)
        elif format is not None or force:
            raise ValueError("`format` and `force` apply to files: pass `out`")
        else:
            lines, shortfall = self._tables.export_json(keywords, positions)
            result = json.loads(b"[%b]" % lines.rstrip().replace(b"\n", b","))
        if shortfall:
            warnings.warn(shortfall, stacklevel=2)
        return result

    def stats(
        self, position: str | None = None, *, instances: bool = False, **options: Any
    ) -> dict[str, Any]:
        """Counts positions: `histogram` by distance, `positions`, `unsolvable` and `hardest`.

        A position or options such as `size` select the space. With `reachable=True`, it counts
        only what the position can reach. With `instances`, it counts what `export` would sample
        from, and takes that method's filters.
        """
        return dict(json.loads(self._tables.stats((position, format_options(options)), instances)))

    def generate(self, position: str | None = None, **options: Any) -> list[Path]:
        """Builds tables, however large, and returns their paths. A valid existing one is kept.

        A position or options such as `size` select them. By default it is the standard table.
        """
        return self._tables.generate((position, format_options(options)))

    def verify(self, position: str | None = None, **options: Any) -> dict[Path, int]:
        """Verifies tables, and returns the position count of each. A wrong one raises `Error`.

        A position or options select them. By default they are all this puzzle's tables on disk.
        """
        return dict(self._tables.verify((position, format_options(options))))


Tablebase.__doc__ = f"{Tablebase.__doc__}{describe_puzzles()}"


def _to_iterable(positions: Iterable[str]) -> Iterable[str]:
    """Checks that `positions` is one column of positions, and returns it for fast iteration."""
    if isinstance(positions, str):
        raise TypeError("expected many positions, not one: put it in a list")
    if getattr(positions, "ndim", 1) != 1:
        raise ValueError("expected one column of positions")
    # Iterating over an array or a column is far slower than converting it to a list.
    return positions.tolist() if hasattr(positions, "tolist") else positions


def _join_moves(moves: str | Iterable[str]) -> str:
    return moves if isinstance(moves, str) else " ".join(moves)
