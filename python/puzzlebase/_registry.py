"""The library's list of puzzles, so that no Python file needs one of its own."""

import json
from typing import TypedDict

from puzzlebase import _native


class TrainingConfig(TypedDict):
    """The fields of the library's `TrainingConfig` that Python reads."""

    export_options: list[tuple[str, str]]
    page_size: int
    max_episode_steps: int
    curriculum_distances: list[int]


class PuzzleInfo(TypedDict):
    """A built-in puzzle. `training` is None if it has no encoder."""

    name: str
    metrics: list[str]
    options: list[str]
    training: TrainingConfig | None


_PUZZLE_INFOS: list[PuzzleInfo] = json.loads(_native.describe_puzzles())

PUZZLES = tuple(info["name"] for info in _PUZZLE_INFOS)
TRAINING_CONFIGS = {info["name"]: info["training"] for info in _PUZZLE_INFOS if info["training"]}


def to_class_name(puzzle: str) -> str:
    """Converts a puzzle's name to camel case.

    >>> to_class_name("rush-hour")
    'RushHour'
    """
    return puzzle.title().replace("-", "")


def to_function_name(puzzle: str) -> str:
    """Returns the identifier that names a puzzle's reward function and its dataset.

    >>> to_function_name("rush-hour")
    'puzzlebase_rush_hour'
    """
    return f"puzzlebase_{puzzle.replace('-', '_')}"


def describe_puzzles() -> str:
    """Returns a docstring section with each puzzle's metrics and options."""
    lines = [
        f"{info['name']}: Metrics: {', '.join(info['metrics'])}."
        + (f" Options: {', '.join(info['options'])}." if info["options"] else "")
        for info in _PUZZLE_INFOS
    ]
    return "\n    Puzzles:\n" + "".join(f"        {line}\n" for line in lines)
