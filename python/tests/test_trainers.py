"""The reward function as TRL calls it, and the datasets as reasoning-gym uses them."""

import pickle
from typing import Any

import numpy as np
import pytest
import reasoning_gym
from reasoning_gym import factory
from reasoning_gym.composite import DatasetSpec

import puzzlebase
from puzzlebase.reasoning_gym import DATASET_NAMES

NAMES = list(DATASET_NAMES.values())
OPTIMAL_REPLY = "Let me see. <answer>R R</answer>"


def test_the_reward_reads_text_and_chats() -> None:
    reward = pickle.loads(pickle.dumps(puzzlebase.reward("bloxorz")))
    completions = [
        OPTIMAL_REPLY,
        [{"role": "assistant", "content": "L"}, {"role": "assistant", "content": OPTIMAL_REPLY}],
        [{"role": "assistant", "content": [{"type": "text", "text": OPTIMAL_REPLY}]}],
        [{"role": "assistant", "content": None}, {"role": "tool", "content": OPTIMAL_REPLY}],
        "\ud800",
        "R",
    ]
    rewards = reward(prompts=[""] * 6, completions=completions, position=["SooT"] * 6, extra=None)
    assert rewards == [1, 1, 1, 0, 0, 0.25]
    assert reward.__name__ == "puzzlebase_bloxorz"


@pytest.mark.parametrize(
    ("completion", "expected"),
    [
        (None, 0),
        (42, 0),
        (b"R R", 0),
        ([], 0),
        ([1, 2, 3], 0),
        ([None, [OPTIMAL_REPLY]], 0),
        ([{}], 0),
        ([{"role": ["assistant"], "content": 7}], 0),
        ([{"content": [None, {"text": 7}, {"type": "image"}]}], 0),
        ([{"content": [{"type": "thinking", "text": OPTIMAL_REPLY}]}], 0),
        ([{"content": ["Let me see.", OPTIMAL_REPLY]}], 1),
        ([{"content": {"type": "text", "text": OPTIMAL_REPLY}}], 1),
        ({"role": "assistant", "content": OPTIMAL_REPLY}, 1),
        (np.array([{"role": "assistant", "content": OPTIMAL_REPLY}]), 1),
        pytest.param("\ud800\x00 " + OPTIMAL_REPLY, 1, id="surrogate"),
        pytest.param("Hmm. " * 400_000 + OPTIMAL_REPLY, 1, id="long reasoning"),
        pytest.param("<answer>" + "R L " * 500_000 + "</answer>", 0, id="long answer"),
    ],
)
def test_no_completion_raises(completion: object, expected: float) -> None:
    assert puzzlebase.reward("bloxorz")([completion], position=["SooT"]) == [expected]


def test_rows_of_other_tasks_get_none() -> None:
    rewards = puzzlebase.reward("bloxorz")(
        [OPTIMAL_REPLY] * 4,
        position=["SooT", None, "challenge-1", "SooT"],
        puzzle=["bloxorz", None, "lunar", None],
        metric=["rolls", "accuracy", "slides", None],
    )
    assert rewards == [1, None, None, 1]


def test_a_row_is_scored_in_its_metric() -> None:
    # Two steps are the fewest, and a detour costs nothing only when whole moves are counted.
    position, detour = "A../...:..A/...", "A:DRRU"
    rewards = puzzlebase.reward("klotski")([detour] * 2, [position] * 2, metric=["moves", "steps"])
    assert rewards[0] == 1
    assert 0.5 < (rewards[1] or 0) < 1


@pytest.mark.parametrize("invalid", ["nonsense", 7])
def test_an_invalid_position_is_named(invalid: Any) -> None:
    with pytest.raises(ValueError, match="item 1"):
        puzzlebase.reward("bloxorz")([OPTIMAL_REPLY] * 2, position=["SooT", invalid])


@pytest.mark.parametrize("name", NAMES)
def test_items_depend_on_the_seed_and_index_alone(name: str) -> None:
    items = reasoning_gym.create_dataset(name, size=10, seed=1)
    larger = pickle.loads(pickle.dumps(reasoning_gym.create_dataset(name, size=10**9, seed=1)))
    assert larger[10**8] != larger[0]
    assert list(items) == [larger[index] for index in range(10)]
    assert list(items) != list(reasoning_gym.create_dataset(name, size=10, seed=2))
    score = factory.get_score_answer_fn(name)
    for item in items:
        assert item["answer"] not in item["question"] or item["metadata"]["distance"] < 3
        assert [score(answer, item) for answer in (item["answer"], "no idea", None)] == [1, 0, 0]


@pytest.mark.parametrize("name", NAMES)
def test_every_level_of_a_curriculum_has_items(name: str) -> None:
    curriculum, max_distances = factory.create_curriculum(name), []
    for level in range(len(curriculum.distances) - 1):
        curriculum.set_global_level(level)
        config = curriculum.generate_configuration({"seed": 1, "size": 64})
        distances = [item["metadata"]["distance"] for item in factory.DATASETS[name][0](config)]
        assert config.min_distance <= min(distances) <= max(distances) <= config.max_distance
        max_distances.append(max(distances))
    assert max_distances == sorted(set(max_distances))


def test_no_test_item_lies_on_a_training_solution_of_any_page() -> None:
    def create_items(side: str, seed: int, size: int) -> Any:
        options = {"split": {"train": 0.8, "test": 0.2}, "side": side}
        return reasoning_gym.create_dataset(
            "puzzlebase_lunar", size=size, seed=seed, options=options
        )

    tables = puzzlebase.Tablebase("lunar")
    on_solutions = [
        tables.after(item["metadata"]["position"], item["answer"].split()[:length])
        for item in create_items("train", seed=1, size=3000)
        for length in range(1, item["metadata"]["distance"])
    ]
    training_ids = {row["id"] for row in tables.export(on_solutions, fields=["id"])}
    assert not training_ids & {item["metadata"]["id"] for item in create_items("test", 2, 2000)}


def test_a_dataset_with_a_split_needs_a_side() -> None:
    options = {"split": {"train": 0.8, "test": 0.2}}
    with pytest.raises(ValueError, match="side"):
        reasoning_gym.create_dataset("puzzlebase_cube", options=options)[0]


def test_a_dataset_mixes_with_others() -> None:
    config = {"metric": "moves", "options": {"robots": 4, "size": (5, 3)}}
    specs = [DatasetSpec("puzzlebase_lunar", 1, config), DatasetSpec("puzzlebase_cube", 1, {})]
    items = reasoning_gym.create_dataset("composite", size=12, seed=3, datasets=specs)
    assert {item["metadata"]["metric"] for item in items} == {"moves", "rolls"}
    assert all(items.score_answer(item["answer"], item) == 1 for item in items)


def test_a_dataset_with_no_instances_raises() -> None:
    with pytest.raises(ValueError, match="distance"):
        reasoning_gym.create_dataset("puzzlebase_cube", min_distance=50)[0]
