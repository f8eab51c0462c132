"""What a single environment and a vector of them have in common."""

import weakref
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray

from puzzlebase import _native
from puzzlebase._options import format_options
from puzzlebase._tablebase import StrPath, Tablebase

Observation = NDArray[np.uint8]
Info = dict[str, Any]
Distance = int | tuple[int, int | None] | range

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}
SEED_MODULUS = 2**64

# Environments with the same keywords share one pool, for as long as any of them exists.
_shared_pools: "weakref.WeakValueDictionary[object, _native.InstancePool]" = (
    weakref.WeakValueDictionary()
)


class Task:
    """An environment's keywords, with the instance pools and the spaces that follow from them."""

    def __init__(
        self,
        puzzle: str,
        render_mode: str | None,
        position: str | None = None,
        metric: str | None = None,
        folder: StrPath | None = None,
        progress: bool = True,
        **options: Any,
    ) -> None:
        if render_mode not in (None, *METADATA["render_modes"]):
            raise ValueError(f"`render_mode` cannot be {render_mode!r}: expected ansi, rgb_array")
        self._position, self._options = position, dict(format_options(options))
        self._pools_by_distance: dict[str, _native.InstancePool] = {}
        self.tablebase = Tablebase(puzzle, metric, folder, progress)
        self.pool = self._sample_pool(self._options)
        if metric is not None and self.tablebase.metric != self.pool.metric:
            raise ValueError(f"`metric` cannot be {metric}: actions count in {self.pool.metric}")
        self.tablebase = Tablebase(puzzle, self.pool.metric, folder, progress)
        self.observation_space = Box(0, 1, self.pool.shape, np.uint8)
        self.action_space: Discrete[np.int64] = Discrete(self.pool.action_count)

    def _sample_pool(self, options: dict[str, str]) -> _native.InstancePool:
        """Returns the shared pool for these export options, and samples it if there is none."""
        tablebase, position = self.tablebase, self._position
        key = tablebase.puzzle, tablebase.folder, position, frozenset(options.items())
        pool = _shared_pools.get(key)
        if pool is None or pool.is_stale():
            pool = _native.InstancePool(tablebase._tables, position, list(options.items()))
            _shared_pools[key] = pool
        return pool

    def select_pool(self, distance: Distance | None) -> _native.InstancePool:
        """Returns the instances at `distance`, or all of them if that is None.

        They come from `self.pool` if it covers the distance, and otherwise from a new sample.
        """
        if distance is None:
            return self.pool
        [(_, text)] = format_options({"distance": distance})
        if text not in self._pools_by_distance:
            pool = self.pool.filter_by_distance(text)
            pool = pool or self._sample_pool(self._options | {"distance": text})
            self._pools_by_distance[text] = pool
        return self._pools_by_distance[text]

    def parse_reset_options(
        self, options: Info | None
    ) -> tuple[str | None, _native.InstancePool | None]:
        """Returns the start position and the pool that the options of `reset` ask for, if any."""
        if not options:
            return None, None
        if unknown := options.keys() - {"position", "distance"}:
            raise ValueError(
                f"`options` cannot have {sorted(unknown)}: expected position, distance"
            )
        position, distance = options.get("position"), options.get("distance")
        if position is not None and distance is not None:
            raise ValueError("`options` cannot have both `position` and `distance`")
        return position, None if distance is None else self.select_pool(distance)

    def render_position(self, position: str, render_mode: str | None) -> str | Observation | None:
        """Returns the board as text or as a frame, or None if `render_mode` is None."""
        if render_mode == "rgb_array":
            return _native.render_frame(self.tablebase.svg(position))
        return self.tablebase.text(position) if render_mode else None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "pool": None, "_pools_by_distance": {}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.pool = self._sample_pool(self._options)


def generate_seed(generator: np.random.Generator) -> int:
    """Returns a random 64-bit seed."""
    return int(generator.integers(SEED_MODULUS, dtype=np.uint64))
