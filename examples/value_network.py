"""Trains a small value network on Lunar Lockout's distances, and tests it on held-out puzzles.

It needs only NumPy, and takes about a minute on a CPU: python examples/value_network.py
"""

from itertools import compress, pairwise

import numpy as np
from numpy.typing import NDArray

import puzzlebase

Floats = NDArray[np.float32]

PUZZLE_COUNT, MAX_DISTANCE = 8_000, 8
UNSOLVABLE_TARGET = 12  # The training target for an unsolvable position.
STEP_COUNT, BATCH_SIZE, LEARNING_RATE = 20_000, 256, 2e-3

lunar = puzzlebase.Tablebase("lunar")
rng = np.random.default_rng(0)


class Network:
    """Layers of ReLUs, trained by Adam on the squared error."""

    def __init__(self, *widths: int) -> None:
        # The first row of each layer is its bias.
        shapes = [(inputs + 1, outputs) for inputs, outputs in pairwise(widths)]
        self.layers = [rng.normal(0, (2 / s[0]) ** 0.5, s).astype(np.float32) for s in shapes]
        self.means = [np.zeros_like(layer) for layer in self.layers]
        self.squares = [np.zeros_like(layer) for layer in self.layers]

    def forward(self, planes: NDArray[np.uint8]) -> list[Floats]:
        """Returns the input of each layer, followed by the network's estimates."""
        values = [planes.reshape(len(planes), -1).astype(np.float32)]
        for layer in self.layers:
            sums = values[-1] @ layer[1:] + layer[0]
            values.append(sums if layer is self.layers[-1] else np.maximum(sums, 0))
        return values

    def train_step(
        self, planes: NDArray[np.uint8], distances: Floats, learning_rate: float
    ) -> None:
        """Takes one gradient step."""
        *inputs, estimates = self.forward(planes)
        error = (estimates - distances[:, None]) / len(planes)
        for index in reversed(range(len(self.layers))):
            gradient = np.vstack([error.sum(axis=0), inputs[index].T @ error])
            error = (error @ self.layers[index][1:].T) * (inputs[index] > 0)
            self.means[index] += 0.1 * (gradient - self.means[index])
            self.squares[index] += 0.01 * (gradient**2 + 1e-16 - self.squares[index])
            self.layers[index] -= learning_rate * self.means[index] / np.sqrt(self.squares[index])


def sample_puzzles(side: str) -> list[str]:
    """Returns the positions of one split, which shares no near-duplicate with the other."""
    split = {"train": 0.95, "test": 0.05}
    rows = lunar.export(
        count=PUZZLE_COUNT, uniform=True, distance=(5, MAX_DISTANCE), split=split, side=side
    )
    return [row["position"] for row in rows]


def is_solved_greedily(network: Network, position: str) -> bool:
    """Whether always moving to the lowest estimate solves it in `2 * MAX_DISTANCE` moves."""
    for _ in range(2 * MAX_DISTANCE):
        choices = [move.position for move in lunar.moves(position)]
        if not choices:
            break
        position = choices[network.forward(lunar.observe(choices))[-1].argmin()]
    return lunar.distance(position) == 0


def main() -> None:
    """Trains, and reports on the held-out puzzles before and after."""
    # The network must evaluate every move from the positions on a solution, good or bad.
    positions, frontier, held_out = [], sample_puzzles("train"), sample_puzzles("test")
    while frontier:
        choices = [moves for position in frontier if (moves := lunar.moves(position))]
        positions += [move.position for moves in choices for move in moves]
        best = (
            min(moves, key=lambda m: UNSOLVABLE_TARGET if m.distance is None else m.distance)
            for moves in choices
        )
        frontier = [move.position for move in best]
    # A bad move may lead to a held-out puzzle, which must stay out of the training data.
    held_out_keys = {planes.tobytes() for planes in lunar.observe(held_out)}
    is_allowed = [planes.tobytes() not in held_out_keys for planes in lunar.observe(positions)]
    positions = list(compress(positions, is_allowed))
    planes, distances = lunar.observe(positions), lunar.distances(positions)
    targets = np.where(
        distances < 0, UNSOLVABLE_TARGET, distances.clip(0, UNSOLVABLE_TARGET)
    ).astype(np.float32)

    network = Network(planes[0].size, 256, 128, 64, 1)
    before = np.mean([is_solved_greedily(network, position) for position in held_out])
    for step in range(STEP_COUNT):
        batch = rng.integers(len(planes), size=BATCH_SIZE)
        network.train_step(planes[batch], targets[batch], LEARNING_RATE * (1 - step / STEP_COUNT))
    after = np.mean([is_solved_greedily(network, position) for position in held_out])
    print(f"Trained on {len(positions):,} positions, and tested on {len(held_out):,} puzzles.")
    print(f"Greedy play solves {after:.0%} of them. Before training it solved {before:.0%}.")


if __name__ == "__main__":
    main()
