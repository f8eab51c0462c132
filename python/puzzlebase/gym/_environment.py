"""A single environment."""

from typing import Any, Literal, SupportsIndex

import gymnasium
import numpy as np
from numpy.typing import NDArray

from puzzlebase import _native
from puzzlebase._tablebase import Tablebase
from puzzlebase.gym._task import (
    METADATA,
    SEED_MODULUS,
    Distance,
    Info,
    Observation,
    Task,
    generate_seed,
)


class PuzzleEnv(gymnasium.Env[Observation, SupportsIndex]):
    """A puzzle that samples an instance at each reset. It can be pickled during an episode.

    An illegal action leaves the position unchanged, and gets 0. `info` has `action_mask`.

    Args:
        puzzle: One of `puzzlebase.PUZZLES`.
        render_mode: "ansi" or "rgb_array".
        reward: With "dense", the reward is the decrease in distance, an episode also ends when the
            puzzle becomes unsolvable, and `info` has `distance`, which is then -1. With "sparse",
            it is 1 for solving the puzzle and otherwise 0, and the agent sees no distance.
        **options: `folder` and `progress`, as for `Tablebase`, and the keywords of its `export`,
            which sample the pool of instances.
    """

    metadata = METADATA

    def __init__(
        self,
        puzzle: str,
        render_mode: str | None = None,
        reward: Literal["dense", "sparse"] = "dense",
        **options: Any,
    ) -> None:
        self._task = Task(puzzle, render_mode, **options)
        self._reward_kind = reward
        self._native = _native.Environment(self._task.pool, reward)
        self._start_distance: Distance | None = None
        # The value of `np_random` when the native generator was last seeded.
        self._seed_source: np.random.Generator | None = None
        self.render_mode = render_mode
        self.observation_space = self._task.observation_space
        self.action_space = self._task.action_space

    @property
    def tablebase(self) -> Tablebase:
        """The tables, in the metric in which an action is one move."""
        return self._task.tablebase

    @property
    def position(self) -> str:
        """The current position, in one-line form."""
        return self._native.format_position()

    def set_start_distance(self, distance: Distance | None) -> None:
        """Makes later resets start at a distance, or within a range. None restores the default."""
        self._native.set_start_pool(self._task.select_pool(distance))
        self._start_distance = distance

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """Starts an episode: at `options["position"]`, at `options["distance"]`, or anywhere."""
        position, pool = self._task.parse_reset_options(options)
        super().reset(seed=seed)
        if self.np_random is not self._seed_source:
            self._seed_source = self.np_random
            seed = generate_seed(self.np_random) if seed is None else seed
            self._native.set_seed(seed % SEED_MODULUS)
        if position is None:
            self._native.reset(pool)
        else:
            self._native.reset_to_position(self.tablebase._tables, position)
        return self._native.get_snapshot()

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, Info]:
        """Takes an action."""
        return self._native.step(action)

    def action_masks(self) -> NDArray[np.int8]:
        """1 for each legal action. Stable-Baselines3's MaskablePPO calls it by this name."""
        mask: NDArray[np.int8] = self._native.get_snapshot()[1]["action_mask"]
        return mask

    def best_actions(self) -> NDArray[np.int8]:
        """1 for each action that lowers the distance."""
        return self._native.find_best_actions()

    def render(self) -> Any:
        """Returns the board as text, or as an RGB array of 512 by 512 pixels."""
        return self._task.render_position(self.position, self.render_mode)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_native": (self.position, self._native.rng_state)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._native = _native.Environment(self._task.pool, self._reward_kind)
        position, self._native.rng_state = state["_native"]
        self._native.reset_to_position(self.tablebase._tables, position)
        self.set_start_distance(self._start_distance)
