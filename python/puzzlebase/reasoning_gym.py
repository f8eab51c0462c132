"""Datasets for reasoning-gym, which score an answer against the optimum.

Importing this module registers a dataset for each puzzle, with a curriculum by distance.
`DATASET_NAMES` has their names.

>>> import reasoning_gym
>>> items = reasoning_gym.create_dataset("puzzlebase_lunar", size=10, seed=1, max_distance=5)
>>> items.score_answer(items[0]["answer"], items[0])
1.0
"""

import operator
import random
from dataclasses import dataclass, field
from typing import Any, ClassVar

from reasoning_gym.coaching import BaseCurriculum, RangeAttributeDefinition
from reasoning_gym.dataset import ProceduralDataset
from reasoning_gym.factory import register_dataset

from puzzlebase._options import format_options
from puzzlebase._registry import TRAINING_CONFIGS, to_class_name, to_function_name
from puzzlebase._reward import Reward
from puzzlebase._tablebase import Tablebase

DATASET_NAMES = {puzzle: to_function_name(puzzle) for puzzle in TRAINING_CONFIGS}
"""The name of each puzzle's dataset."""

# Items are sampled a page at a time, so a dataset of any size costs only what is read of it.
_MAX_CACHED_PAGES = 1024
# Each row has an id, a position, its distance and its solution.
_Page = list[tuple[str, str, int, str]]


@dataclass
class PuzzleConfig:
    """Which instances a dataset has."""

    min_distance: int = 1
    max_distance: int | None = None
    metric: str | None = None
    folder: str | None = None
    options: dict[str, Any] = field(default_factory=dict)
    """Further keywords of `Tablebase.export`, such as `robots`, `split` and `side`."""
    seed: int | None = None
    size: int = 500

    def validate(self) -> None:
        """Raises `ValueError` if the fields contradict each other."""
        if self.size < 1 or self.min_distance < 1:
            raise ValueError("`size` and `min_distance` must be at least 1")
        if self.max_distance is not None and self.max_distance < self.min_distance:
            raise ValueError("`max_distance` must be at least `min_distance`")
        if reserved := self.options.keys() & {"count", "distance", "fields", "seed", "unsolvable"}:
            raise ValueError(f"`options` cannot have {sorted(reserved)}: the dataset sets that")


class PuzzleDataset(ProceduralDataset):
    """Instances spread evenly over a range of distances, in a random order."""

    puzzle: ClassVar[str]

    def __init__(self, config: PuzzleConfig) -> None:
        super().__init__(config=config, seed=config.seed, size=config.size)
        self.tablebase = Tablebase(self.puzzle, config.metric, config.folder)
        self._metric, self._reward = self.tablebase.metric, Reward(self.tablebase)
        self._page_size = TRAINING_CONFIGS[self.puzzle]["page_size"]
        self._pages: dict[int, _Page] = {}

    @property
    def category(self) -> str:
        """Its group in reasoning-gym's reports."""
        return "games"

    def __getitem__(self, idx: int) -> dict[str, Any]:
        """Returns an item, which depends only on the configuration, the seed and `idx`."""
        page_index, offset = divmod(operator.index(idx), self._page_size)
        page = self._pages.get(page_index) or self._sample_page(page_index)
        instance_id, position, distance, solution = page[offset % len(page)]
        return {
            "question": self.tablebase.prompt(position),
            "answer": solution,
            "metadata": {
                "source_dataset": DATASET_NAMES[self.puzzle],
                "source_index": idx,
                "id": instance_id,
                "position": position,
                "metric": self._metric,
                "distance": distance,
                "difficulty": {"distance": (self.config.min_distance, self.config.max_distance)},
            },
        }

    def _sample_page(self, page_index: int) -> _Page:
        """Exports, shuffles and caches one page. A row's split does not depend on the seed."""
        config, rng = self.config, random.Random(f"{self.seed} {page_index}")
        options = dict(config.options)
        position = options.pop("position", None)
        if position is None:
            options = dict(TRAINING_CONFIGS[self.puzzle]["export_options"]) | options
        if (config.min_distance, config.max_distance) != (1, None):
            options["distance"] = config.min_distance, config.max_distance
        options |= {"count": self._page_size, "seed": rng.getrandbits(64)}
        page = self.tablebase._tables.export_items((position, format_options(options)))
        rng.shuffle(page)
        if len(self._pages) >= _MAX_CACHED_PAGES:
            self._pages.clear()
        self._pages[page_index] = page
        return page

    def score_answer(self, answer: str | None, entry: dict[str, Any]) -> float:
        """1 for an optimal solution, above 0.5 for a longer one, and at most 0.5 for progress."""
        metadata = entry["metadata"]
        return self._reward.score_completion(metadata["position"], answer, metadata["metric"])


class PuzzleCurriculum(BaseCurriculum):
    """Increases the distance with each level."""

    distances: ClassVar[list[int]]

    def __init__(self) -> None:
        super().__init__(type(self).__name__, PuzzleConfig)
        self._define_attributes(
            RangeAttributeDefinition(
                name="distance",
                levels=self.distances,
                description="The fewest moves that solve the puzzle",
                lower_field_name="min_distance",
                upper_field_name="max_distance",
                ensure_interval=True,
            )
        )


def _define_subclass(base: type, puzzle: str, /, **attributes: Any) -> type:
    """Defines a puzzle's subclass of `base` in this module, where `pickle` can find it by name."""
    name = base.__name__.replace("Puzzle", to_class_name(puzzle))
    attributes |= {"__module__": __name__, "__doc__": f"For {puzzle}. {base.__doc__}"}
    subclass = globals()[name] = type(name, (base,), attributes)
    return subclass


for _puzzle, _config in TRAINING_CONFIGS.items():
    register_dataset(
        DATASET_NAMES[_puzzle],
        _define_subclass(PuzzleDataset, _puzzle, puzzle=_puzzle),
        PuzzleConfig,
        _define_subclass(PuzzleCurriculum, _puzzle, distances=_config["curriculum_distances"]),
    )
