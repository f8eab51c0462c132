"""Endgame tablebases for one-player puzzles. `PUZZLES` has their names.

>>> import puzzlebase
>>> puzzlebase.Tablebase("lunar").solve("challenge-1").moves
['1:U', '1:L', '1:D', '1:L']

Importing `puzzlebase.gym` registers environments with Gymnasium, and importing
`puzzlebase.reasoning_gym` registers datasets with reasoning-gym.
"""

from puzzlebase._native import VERSION, Error, MissingTableError
from puzzlebase._registry import PUZZLES
from puzzlebase._results import Move, Score, Solution
from puzzlebase._reward import Reward, reward
from puzzlebase._tablebase import Tablebase

__version__ = VERSION
__all__ = [
    "PUZZLES",
    "Error",
    "MissingTableError",
    "Move",
    "Reward",
    "Score",
    "Solution",
    "Tablebase",
    "reward",
]
