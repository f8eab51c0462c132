import copy
import pickle
from typing import Any

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

from puzzlebase import PUZZLES, Tablebase
from puzzlebase.gym import ENVIRONMENT_IDS, PuzzleEnv, PuzzleVectorEnv

NAMES = [
    gym_id.removeprefix("puzzlebase/").removesuffix("-v0") for gym_id in ENVIRONMENT_IDS.values()
]
CASES: list[tuple[str, dict[str, Any]]] = [
    *((name, {}) for name in NAMES),
    ("Klotski", {"position": "quzzle", "metric": "steps"}),
    ("Lunar", {"size": (5, 3), "reds": 2}),
    ("Cube", {"solid": "octahedron", "size": (1, 2)}),
]


def make_env(name: str, **options: Any) -> PuzzleEnv:
    env = gymnasium.make(f"puzzlebase/{name}-v0", **{"count": 40, **options}).unwrapped
    assert isinstance(env, PuzzleEnv)
    return env


@pytest.mark.parametrize(("name", "options"), CASES)
def test_gymnasiums_checker_passes(name: str, options: dict[str, Any]) -> None:
    check_env(make_env(name, **options))


@pytest.mark.parametrize(("name", "options"), CASES)
def test_best_actions_get_a_reward_of_one_until_solved(name: str, options: dict[str, Any]) -> None:
    env = make_env(name, **options)
    for seed in range(5):
        observation, info = env.reset(seed=seed)
        for remaining in range(info["distance"], 0, -1):
            assert info["distance"] == env.tablebase.distance(env.position) == remaining
            assert (observation == env.tablebase.observe([env.position], observation.shape)).all()
            batch = env.tablebase.best_actions([env.position], observation.shape)
            assert (batch == env.best_actions()).all()
            assert info["action_mask"].sum() == len(env.tablebase.moves(env.position))
            observation, reward, terminated, _, info = env.step(env.best_actions().argmax())
            assert (reward, terminated) == (1, remaining == 1)


def test_illegal_and_losing_actions() -> None:
    env, position = make_env("Lunar"), "1.2/.../..."
    observation, info = env.reset(options={"position": position})
    assert info["distance"] == -1

    observation, info = env.reset(options={"position": ".1./.../.2."})
    next_observation, reward, terminated, _, _ = env.step(info["action_mask"].argmin())
    assert (reward, terminated) == (0, False)
    assert (next_observation == observation).all()
    helper_up = 4 * (2 * 5 + 1)
    _, reward, terminated, _, info = env.step(helper_up)
    assert (reward, terminated, info["distance"]) == (-1, True, -1)
    for action in (-1, 100):
        with pytest.raises(ValueError, match="0 to 99"):
            env.step(action)


def test_every_puzzle_has_an_environment() -> None:
    assert tuple(ENVIRONMENT_IDS) == PUZZLES


def test_a_sparse_reward_reveals_no_distance() -> None:
    env = make_env("Lunar", reward="sparse")
    assert set(env.reset(seed=0, options={"distance": 3})[1]) == {"action_mask"}
    steps = [env.step(env.best_actions().argmax()) for _ in range(3)]
    assert [step[1:3] for step in steps] == [(0, False), (0, False), (1, True)]
    assert all(set(step[4]) == {"action_mask"} for step in steps)

    env.reset(options={"position": ".1./.../.2."})
    helper_up = 4 * (2 * 5 + 1)
    assert env.step(helper_up)[1:3] == (0, False)
    assert env.tablebase.distance(env.position) is None


@pytest.mark.parametrize("name", ["Lunar", "Bloxorz"])
def test_a_reset_starts_at_any_distance_inside_or_outside_the_pool(name: str) -> None:
    env = make_env(name, distance=(5, 7), count=12)
    for distance in (6, 3):
        assert env.reset(options={"distance": distance})[1]["distance"] == distance
    assert {env.reset(seed=seed)[1]["distance"] for seed in range(40)} == {5, 6, 7}
    env.set_start_distance((2, 5))
    assert {env.reset(seed=seed)[1]["distance"] for seed in range(40)} == {2, 3, 4, 5}
    for options in ({"distance": 500}, {"distance": "far"}, {"distance": 0}, {"level": 3}):
        with pytest.raises(ValueError, match=next(iter(options))):
            env.reset(options=options)


@pytest.mark.parametrize("name", ["Cube", "Bloxorz"])
def test_frames_have_one_size(name: str) -> None:
    env = make_env(name, render_mode="rgb_array", count=6)
    for seed in range(3):
        env.reset(seed=seed)
        frame = env.render()
        env.step(env.best_actions().argmax())
        assert frame.shape == env.render().shape == (512, 512, 3)
        assert (frame != env.render()).any()


def test_a_split_needs_a_side() -> None:
    with pytest.raises(ValueError, match="side"):
        make_env("Cube", split={"train": 0.8, "test": 0.2})


def test_an_environment_samples_only_its_split() -> None:
    options: dict[str, Any] = {"split": {"train": 0.8, "test": 0.2}, "side": "test", "count": 50}
    env, sampled = make_env("Cube", **options), set()
    env.reset(seed=0)
    for _ in range(300):
        sampled.add(env.position)
        env.reset()
    assert sampled == {row["position"] for row in Tablebase("cube").export(**options)}


@pytest.mark.parametrize("name", NAMES)
def test_a_copy_continues_identically(name: str) -> None:
    env = make_env(name, distance=(8, 9))
    env.set_start_distance(9)
    env.reset(seed=1)
    env.step(env.best_actions().argmax())
    results = []
    for each in (pickle.loads(pickle.dumps(env)), copy.deepcopy(env), env):
        results.append((each.step(each.best_actions().argmax()), each.position, each.reset()))
    assert data_equivalence(results[0], results[2])
    assert data_equivalence(results[1], results[2])


def test_an_assigned_generator_determines_the_resets() -> None:
    env, sampled = make_env("Lunar"), []
    for seed in (1, 2, 1):
        env.np_random = np.random.default_rng(seed)
        sampled.append([env.reset()[0].tobytes() for _ in range(5)])
    assert sampled[0] == sampled[2] != sampled[1]


@pytest.mark.parametrize("reward", ["dense", "sparse"])
@pytest.mark.parametrize(
    ("name", "count", "mode"),
    [("Lunar", 1030, "sync"), ("Klotski", 3, "sync"), ("Cube", 2, "async"), ("Bloxorz", 5, "sync")],
)
def test_the_vector_matches_gymnasiums(name: str, count: int, mode: str, reward: str) -> None:
    options: dict[str, Any] = {"count": 40, "max_episode_steps": 4, "reward": reward}
    actual_envs, expected_envs = (
        gymnasium.make_vec(f"puzzlebase/{name}-v0", count, vectorization_mode, **options)
        for vectorization_mode in (None, mode)
    )
    assert isinstance(actual_envs, PuzzleVectorEnv)
    assert (actual_envs.observation_space, actual_envs.action_space) == (
        expected_envs.observation_space,
        expected_envs.action_space,
    )

    def assert_same_results(*results: tuple[Any, ...]) -> None:
        (*arrays, info), (*expected, expected_info) = results
        np.testing.assert_equal(arrays, expected)
        np.testing.assert_equal(info, expected_info)

    assert_same_results(actual_envs.reset(seed=7), expected_envs.reset(seed=7))
    rng = np.random.default_rng(0)
    for _ in range(12):
        random_actions = rng.integers(actual_envs.best_actions().shape[1], size=count)
        actions = np.where(
            rng.random(count) < 0.7, actual_envs.best_actions().argmax(axis=1), random_actions
        )
        assert_same_results(actual_envs.step(actions), expected_envs.step(actions))
    both: tuple[Any, Any] = actual_envs, expected_envs
    reset_mask = np.arange(count) % 2 == 0
    observation = [envs.reset(options={"reset_mask": reset_mask})[0] for envs in both]
    np.testing.assert_equal(observation[0], observation[1])
    for reset_options in ({"distance": 8}, {"position": actual_envs.positions[0]}, None):
        assert_same_results(*(envs.reset(options=reset_options) for envs in both))
    for envs in both:
        envs.call("set_start_distance", 9)
    assert_same_results(*(envs.reset() for envs in both))
    for attribute in ("position", "best_actions", "action_masks", "render_mode"):
        np.testing.assert_equal(*(envs.get_attr(attribute) for envs in both))
    with pytest.raises(AttributeError, match="colour"):
        actual_envs.get_attr("colour")
    expected_envs.close()


def test_a_vector_rejects_invalid_actions_before_any_step() -> None:
    envs = PuzzleVectorEnv("cube", 2, render_mode="ansi", count=5)
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.step([0, 0])
    legal = envs.reset(seed=[1, None])[1]["action_mask"].argmax(axis=1)
    before = envs.render()
    for actions in ([legal[0], 4], [legal[0], -1], [0], [0.5, 1], [[0, 1]]):
        with pytest.raises(ValueError, match="`action"):
            envs.step(actions)
    assert envs.render() == before


def test_new_levels_have_one_shape_for_every_sample() -> None:
    shapes = {
        make_env("Bloxorz", count=count, distance=4).observation_space.shape for count in (1, 9)
    }
    assert shapes == {make_env("Bloxorz").observation_space.shape} == {(22, 8, 12)}


@pytest.mark.parametrize(
    "options", [{"reward": "shaped"}, {"metric": "moves"}, {"distance": 500}, {"robots": 5}]
)
def test_invalid_keywords_are_rejected(options: dict[str, Any]) -> None:
    with pytest.raises(ValueError, match=next(iter(options))):
        make_env("Klotski", **options)
