"""A vector of environments that steps in Rust."""

import operator
from collections.abc import Sequence
from typing import Any, Literal

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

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

Flags = NDArray[np.bool_]

# The attributes of `PuzzleEnv` that `call` supports, with the vector's attribute for each.
_PER_ENVIRONMENT_ATTRIBUTES = {
    "position": "positions",
    "action_masks": "action_masks",
    "best_actions": "best_actions",
    "render": "_render_each",
}
_SHARED_ATTRIBUTES = {
    "action_space": "single_action_space",
    "observation_space": "single_observation_space",
    "metadata": "metadata",
    "render_mode": "render_mode",
    "set_start_distance": "set_start_distance",
    "spec": "spec",
    "tablebase": "tablebase",
}


class PuzzleVectorEnv(VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """Many `PuzzleEnv`s that step in Rust. `gymnasium.make_vec` creates one.

    With the same seed, it gives the same results as a `SyncVectorEnv` of them. The step after an
    episode's last ignores its action, and resets.

    Args:
        puzzle: One of `puzzlebase.PUZZLES`.
        num_envs: The number of environments.
        max_episode_steps: An episode is truncated after this many steps. None or -1 is no limit.
        render_mode: "ansi" or "rgb_array".
        reward: "dense" or "sparse", as for `PuzzleEnv`.
        **options: As for `PuzzleEnv`.
    """

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        puzzle: str,
        num_envs: int = 1,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        reward: Literal["dense", "sparse"] = "dense",
        **options: Any,
    ) -> None:
        step_limit = None if max_episode_steps == -1 else max_episode_steps
        if num_envs < 1 or (step_limit is not None and step_limit < 1):
            raise ValueError("`num_envs` and `max_episode_steps` must be at least 1")
        self._task = Task(puzzle, render_mode, **options)
        self._reward_kind = reward
        self._native = _native.VectorEnvironment(self._task.pool, reward, num_envs, step_limit)
        self._is_seeded = np.zeros(num_envs, bool)
        self.num_envs, self.render_mode = num_envs, render_mode
        self.single_observation_space = self._task.observation_space
        self.single_action_space = self._task.action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    @property
    def tablebase(self) -> Tablebase:
        """The tables, in the metric in which an action is one move."""
        return self._task.tablebase

    @property
    def positions(self) -> list[str]:
        """The current position of each environment, in one-line form."""
        return self._native.format_positions()

    def set_start_distance(self, distance: Distance | None) -> None:
        """Makes later resets, automatic ones too, start at a distance or within a range."""
        self._native.set_start_pool(self._task.select_pool(distance))

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """Resets every environment, or those that `options["reset_mask"]` selects.

        A single seed stands for `seed`, `seed + 1` and so on. The other options are `PuzzleEnv`'s.
        """
        options = dict(options or {})
        reset_mask = np.array(options.pop("reset_mask", np.ones(self.num_envs, bool)))
        if reset_mask.shape != (self.num_envs,) or reset_mask.dtype != bool:
            raise ValueError(f"`reset_mask` must be {self.num_envs} booleans")
        position, pool = self._task.parse_reset_options(options)
        seeds = self._expand_seed(seed)
        for index in np.flatnonzero(reset_mask & ~self._is_seeded):
            if seeds[index] is None:
                seeds[index] = generate_seed(self.np_random)
        indexed_seeds = [(index, seeds[index]) for index in np.flatnonzero(reset_mask).tolist()]
        self._native.reset(indexed_seeds, pool, self.tablebase._tables, position)
        self._is_seeded |= reset_mask
        observations, distances, masks = self._native.get_snapshot()
        return observations, self._build_info(distances, masks, reset_mask)

    def _expand_seed(self, seed: int | Sequence[int | None] | None) -> list[int | None]:
        """Returns the seed of each environment. A single seed also seeds `np_random`."""
        if seed is None:
            return [None] * self.num_envs
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(seed, int(seed) + self.num_envs)
        if len(seed) != self.num_envs:
            raise ValueError(f"`seed` must be one number or {self.num_envs}, not {len(seed)}")
        return [None if each is None else operator.index(each) % SEED_MODULUS for each in seed]

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float64], Flags, Flags, Info]:
        """Takes an action in each environment."""
        array = np.asarray(actions)
        if array.ndim != 1 or array.dtype.kind not in "iu":
            raise ValueError(f"`actions` must be {self.num_envs} integers")
        if not self._is_seeded.all():
            raise gymnasium.error.ResetNeeded("call reset() before step()")
        result = self._native.step(array.astype(np.int64, copy=False))
        rewards, terminated, truncated, (observations, distances, masks) = result
        info = self._build_info(distances, masks, self._is_seeded)
        return observations, rewards, terminated, truncated, info

    def _build_info(
        self, distances: NDArray[np.int32], masks: NDArray[np.int8], is_present: Flags
    ) -> Info:
        """Returns a vector's `info`, in which `_key` marks the environments that have `key`."""
        info = {"action_mask": masks, "_action_mask": is_present.copy()}
        if self._reward_kind == "sparse":
            return info
        return {"distance": distances, "_distance": is_present.copy(), **info}

    def action_masks(self) -> NDArray[np.int8]:
        """For each environment, 1 for each legal action."""
        return self._native.get_snapshot()[2]

    def best_actions(self) -> NDArray[np.int8]:
        """For each environment, 1 for each action that lowers the distance."""
        return self._native.find_best_actions()

    def render(self) -> tuple[Any, ...] | None:
        """Returns each board as text, or as an RGB array of 512 by 512 pixels."""
        return self._render_each() if self.render_mode else None

    def _render_each(self) -> tuple[Any, ...]:
        return tuple(self._task.render_position(each, self.render_mode) for each in self.positions)

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Returns, for each environment, a `PuzzleEnv` attribute or the result of calling it."""
        attributes = _PER_ENVIRONMENT_ATTRIBUTES | _SHARED_ATTRIBUTES
        if name not in attributes:
            raise AttributeError(f"`name` cannot be {name!r}: expected one of {sorted(attributes)}")
        attribute = getattr(self, attributes[name])
        result = attribute(*args, **kwargs) if callable(attribute) else attribute
        return (result,) * self.num_envs if name in _SHARED_ATTRIBUTES else tuple(result)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """Returns a `PuzzleEnv` attribute of each environment."""
        return self.call(name)
