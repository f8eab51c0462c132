"""Times the package beside FrozenLake and reasoning-gym's rush_hour, and then each call by itself.

    python python/benchmark.py [PUZZLE...] [--items N]

Build with `--release` first. The ratios are taken in one run, so they carry over between machines.
"""

import argparse
import itertools
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import gymnasium
import numpy as np
import reasoning_gym

import puzzlebase
from puzzlebase.gym import ENVIRONMENT_IDS
from puzzlebase.reasoning_gym import DATASET_NAMES

# A call that takes one position is timed on at most this many calls or seconds.
MAX_CALLS, MAX_SECONDS = 1_000_000, 1

# Smaller spaces, for the puzzles whose default one has no table that is built on first use.
SPACES: dict[str, dict[str, Any]] = {"rush-hour": {"size": "5x5"}, "n-puzzle": {"size": "3x3"}}


def measure_rate(work: Callable[[], object], items: int = 1) -> float:
    """Items a second, at the best of three runs."""
    times = []
    for _ in range(3):
        start_time = time.perf_counter()
        work()
        times.append(time.perf_counter() - start_time)
    return items / min(times)


def measure_call_rate(call: Callable[[Any], object], items: list[Any]) -> float:
    """Calls a second, cycling through `items`."""
    calls, start_time, item_cycle = 0, time.perf_counter(), itertools.cycle(items)
    while calls < MAX_CALLS and time.perf_counter() - start_time < MAX_SECONDS:
        for item in itertools.islice(item_cycle, 100):
            call(item)
        calls += 100
    return calls / (time.perf_counter() - start_time)


def measure_step_rate(name: str) -> float:
    """Steps a second in one environment, with a random legal action where it has a mask."""
    env, rng, actions = gymnasium.make(name), np.random.default_rng(0), []

    def run_steps(choose_action: Callable[[dict[str, Any]], int]) -> None:
        info = env.reset(seed=0)[1]
        for _ in range(50_000):
            _, _, terminated, truncated, info = env.step(choose_action(info))
            if terminated or truncated:
                info = env.reset()[1]

    def record_action(info: dict[str, Any]) -> int:
        actions.append(int(rng.choice(np.flatnonzero(info.get("action_mask", [1] * 4)))))
        return actions[-1]

    def replay_actions() -> None:
        recorded = iter(actions)
        run_steps(lambda _: next(recorded))

    run_steps(record_action)
    return measure_rate(replay_actions, len(actions))


def measure_vector_step_rate(name: str) -> float:
    """Steps a second in 4,096 environments, with random legal actions."""
    envs, rng = gymnasium.make_vec(name, num_envs=4096), np.random.default_rng(0)
    info, elapsed = envs.reset(seed=0)[1], 0.0
    for _ in range(200):
        actions = (info["action_mask"] * rng.random(info["action_mask"].shape)).argmax(axis=1)
        start_time = time.perf_counter()
        info = envs.step(actions)[4]
        elapsed += time.perf_counter() - start_time
    return 200 * envs.num_envs / elapsed


def measure_dataset_rates(name: str) -> tuple[float, float]:
    """New items a second, and scores a second."""
    seeds = itertools.count()
    items = reasoning_gym.create_dataset(name, size=2000, seed=0)
    create_rate = measure_rate(
        lambda: list(reasoning_gym.create_dataset(name, size=10_000, seed=next(seeds)))
    )
    # rush_hour has no answers. This attempt is as long as a short one.
    attempts = [(item["answer"] or "B+1 B-1 " * 5, item) for item in items]
    return 10_000 * create_rate, measure_call_rate(
        lambda attempt: items.score_answer(*attempt), attempts
    )


def print_peer_comparison(
    puzzle: str, positions: list[str], peers: tuple[float, float, float]
) -> None:
    """Prints each rate as a multiple of its peer's."""
    (frozen_lake, rush_hour_items, rush_hour_scores), name = peers, ENVIRONMENT_IDS[puzzle]
    items, scores = measure_dataset_rates(DATASET_NAMES[puzzle])
    lookups = measure_rate(
        partial(puzzlebase.Tablebase(puzzle).distances, positions), len(positions)
    )
    for label, own_rate, peer_rate, peer in [
        ("one environment", measure_step_rate(name), frozen_lake, "FrozenLake's steps"),
        ("4,096 at once", measure_vector_step_rate(name), frozen_lake, "FrozenLake's steps"),
        ("distances", lookups, frozen_lake, "FrozenLake's steps"),
        ("reasoning-gym items", items, rush_hour_items, "rush_hour's"),
        ("reasoning-gym scores", scores, rush_hour_scores, "rush_hour's"),
    ]:
        print(f"  {label:24}{own_rate:14,.0f} /s {own_rate / peer_rate:8.1f}x {peer}")


def print_call_times(puzzle: str, positions: list[str]) -> None:
    """Prints the time of each call on one position, and of each batch call on all of them."""
    tables, reward = puzzlebase.Tablebase(puzzle), puzzlebase.reward(puzzle)
    space = SPACES.get(puzzle, {})
    rows = tables.export(count=100, **space)
    replies = [f"<answer>{' '.join(row['solution'])}</answer>" for row in rows]
    attempts = list(zip([row["position"] for row in rows], replies, strict=True))
    single_calls: dict[str, Callable[[str], object]] = {
        name: getattr(tables, name)
        for name in ("distance", "solve", "moves", "prompt", "text", "svg", "png")
    }
    single_calls["distances"] = lambda position: tables.distances([position])
    single_calls["observe"] = lambda position: tables.observe([position])
    single_calls["best_actions"] = lambda position: tables.best_actions([position])
    single_calls["export"] = lambda _: tables.export(count=1, **space)
    single_calls["stats"] = lambda _: tables.stats(**space)
    rates = {name: measure_call_rate(call, positions) for name, call in single_calls.items()}
    rates["score"] = measure_call_rate(lambda attempt: tables.score(*attempt), attempts)
    rates["reward"] = measure_call_rate(
        lambda attempt: reward([attempt[1]], [attempt[0]]), attempts
    )
    for name, calls in rates.items():
        print(f"  {name + ' of one':24}{1e6 / calls:14,.2f} µs")

    repeated_attempts = attempts * max(1, len(positions) // len(attempts))
    starts, completions = zip(*repeated_attempts, strict=True)
    batches: dict[str, Callable[[], Any]] = {
        "distances": lambda: tables.distances(positions),
        "observe": lambda: tables.observe(positions),
        "best_actions": lambda: tables.best_actions(positions),
        "reward": lambda: reward(completions, starts),
        "export": lambda: tables.export(count=len(positions), uniform=True, **space),
        "generate": lambda: tables.generate(**space),
        "verify": lambda: tables.verify(**space),
    }
    for name, call in batches.items():
        start_time = time.perf_counter()
        label = f"{name} of {len(call()):,}"
        print(f"  {label:24}{time.perf_counter() - start_time:14,.3f} s")


def main() -> None:
    """Runs the benchmark."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("puzzles", nargs="*", default=puzzlebase.PUZZLES, metavar="PUZZLE")
    parser.add_argument("--items", type=int, default=1_000_000, help="the size of a batch")
    arguments = parser.parse_args()
    peers = measure_step_rate("FrozenLake-v1"), *measure_dataset_rates("rush_hour")
    for puzzle in arguments.puzzles:
        print(puzzle)
        tables, space = puzzlebase.Tablebase(puzzle), SPACES.get(puzzle, {})
        rows = tables.export(count=100_000, fields=["position"], **space)
        indexes = np.random.default_rng(0).integers(len(rows), size=arguments.items)
        positions = [rows[index]["position"] for index in indexes]
        print_peer_comparison(puzzle, positions, peers)
        print_call_times(puzzle, positions)


if __name__ == "__main__":
    warnings.filterwarnings("ignore", ".*such instances")  # A small space has fewer rows.
    main()
