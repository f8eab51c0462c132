"""Gymnasium environments, with a reward from the exact distance or a sparse one.

Importing this module registers an environment for each puzzle. `ENVIRONMENT_IDS` has their ids.

>>> env = gymnasium.make("puzzlebase/Lunar-v0", distance=8)
>>> observation, info = env.reset(seed=0)
>>> action = env.unwrapped.best_actions().argmax()
>>> observation, reward, terminated, truncated, info = env.step(action)
>>> reward, info["distance"]
(1.0, 7)
"""

import gymnasium

from puzzlebase._registry import TRAINING_CONFIGS, to_class_name
from puzzlebase.gym._environment import PuzzleEnv
from puzzlebase.gym._vector import PuzzleVectorEnv

__all__ = ["ENVIRONMENT_IDS", "PuzzleEnv", "PuzzleVectorEnv"]

ENVIRONMENT_IDS = {puzzle: f"puzzlebase/{to_class_name(puzzle)}-v0" for puzzle in TRAINING_CONFIGS}
"""The id of each puzzle's environment."""

for _puzzle, _config in TRAINING_CONFIGS.items():
    gymnasium.register(
        ENVIRONMENT_IDS[_puzzle],
        entry_point=f"{__name__}:PuzzleEnv",
        vector_entry_point=f"{__name__}:PuzzleVectorEnv",
        max_episode_steps=_config["max_episode_steps"],
        kwargs={"puzzle": _puzzle},
    )
