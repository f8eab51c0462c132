import json
import pickle
import re
import struct
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest

import puzzlebase
from puzzlebase import PUZZLES, Tablebase, _native


def run_command(*arguments: str) -> subprocess.CompletedProcess[str]:
    program = Path(sys.executable).with_name("puzzlebase")
    return subprocess.run([program, *arguments], capture_output=True, text=True, check=False)


@pytest.mark.parametrize(("metric", "expected"), [(None, 81), ("slides", 90), ("steps", 116)])
def test_the_classic_layout_has_its_published_distances(metric: str | None, expected: int) -> None:
    assert Tablebase("klotski", metric).distance("classic") == expected


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_the_calls_agree(puzzle: str) -> None:
    tables = Tablebase(puzzle)
    options: dict[str, Any] = {"size": (5, 5)} if puzzle == "rush-hour" else {}
    for row in tables.export(count=10, distance=(8, 12), seed=5, **options):
        position, distance = row["position"], row["distance"]
        solution = tables.solve(position)
        assert tables.distance(position) == solution.distance == len(solution.moves) == distance
        best_moves = [move.move for move in tables.moves(position) if move.distance == distance - 1]
        assert sorted(best_moves) == sorted(solution.best_moves)
        assert tables.distance(tables.after(position, solution.moves)) == 0
        score = tables.score(position, solution.moves)
        assert (score.status, score.reward, score.distances[0]) == ("optimal", 1, distance - 1)


@pytest.mark.parametrize("count", [0, 1, 256, 257, 70_000])
def test_a_batch_of_any_size_keeps_its_order(count: int) -> None:
    tables = Tablebase("cube")
    rows = tables.export(count=36) + tables.export(count=1, size=(3, 3))
    rows.append({"position": "c4x4:8000,1", "distance": -1})
    rows = [rows[index % len(rows)] for index in range(count)]
    positions = [row["position"] for row in rows]
    assert tables.distances(positions).tolist() == [row["distance"] for row in rows]
    planes = tables.observe(positions)
    assert planes.shape == (count, 9, 4, 4)
    assert (planes[-1:] == tables.observe(positions[-1:], shape=(9, 4, 4))).all()


@pytest.mark.parametrize("container", [tuple, iter, np.array, pd.Series, pd.Categorical])
def test_a_batch_is_any_iterable(container: Callable[[list[str]], Any]) -> None:
    assert Tablebase("bloxorz").distances(container(["SooT", "SoT"])).tolist() == [2, -1]


@pytest.mark.parametrize("invalid", ["nonsense", "", None, float("nan"), b"SooT", "\ud800"])
@pytest.mark.parametrize("index", [0, 17, 140_000])
def test_the_first_invalid_item_is_named(invalid: Any, index: int) -> None:
    tables = Tablebase("cube")
    for call in (tables.distances, tables.observe, tables.best_actions):
        with pytest.raises(ValueError, match=f"^item {index}: "):
            call(["c4x4:C710,10"] * index + [invalid] * 300)


@pytest.mark.parametrize("count", [0, 3, 600])
def test_best_actions_are_the_best_steps_whatever_the_metric(count: int) -> None:
    steps = Tablebase("klotski", "steps")
    positions = [row["position"] for row in steps.export(count=200)] * 3
    masks = Tablebase("klotski").best_actions(positions[:count])
    assert (masks.shape, masks.dtype.name) == ((count, 80), "uint8")
    for position, mask in zip(positions[:count:7], masks[::7], strict=True):
        cells = position.replace("/", "")
        moves = {f"{cells[action // 4]}:{'UDLR'[action % 4]}" for action in np.flatnonzero(mask)}
        assert moves == set(steps.solve(position).best_moves)


def test_a_solved_or_unsolvable_position_has_no_best_action() -> None:
    assert not Tablebase("lunar").best_actions([".../.1./..2", "1.2/.../..."]).any()


def test_the_docstring_lists_every_puzzle() -> None:
    assert all(f"{puzzle}: Metrics" in str(Tablebase.__doc__) for puzzle in PUZZLES)


def test_an_error_in_the_next_block_does_not_hide_an_earlier_one() -> None:
    positions: list[Any] = ["c4x4:C710,10"] * 140_000 + [None]
    positions[17] = "nonsense"
    with pytest.raises(ValueError, match=r"^item 17: "):
        Tablebase("cube").distances(positions)


def test_ctrl_c_in_the_next_block_is_raised_at_once() -> None:
    def positions() -> Iterator[str]:
        yield from ["nonsense"] + ["c4x4:C710,10"] * 140_000
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Tablebase("cube").distances(positions())


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda _: Tablebase("chess"), "expected klotski"),
        (lambda _: Tablebase("cube", metric="moves"), "`metric`"),
        (lambda lunar: lunar.export(colour=3), "`colour`"),
        (lambda lunar: lunar.export(count=-1), "`count`"),
        (lambda lunar: lunar.export(count=5, hardest=5), "`hardest`"),
        (lambda lunar: lunar.export(distance=(9, 3)), "backwards"),
        (lambda lunar: lunar.export(distance=[1, 2, 3]), "two ends"),
        (lambda lunar: lunar.export(distance=range(1, 9, 2)), "step"),
        (lambda lunar: lunar.export(format="csv"), "`out`"),
        (lambda lunar: lunar.export(split={"a": 0.5, "b": 0.5}), "side"),
        (lambda lunar: lunar.stats(unique=True), "`unique`"),
        (lambda lunar: lunar.after("challenge-1", "1:D"), "illegal"),
        (lambda lunar: lunar.observe(["challenge-1"], shape=(4, 5, 4)), r"\(4, 5, 5\)"),
        (lambda lunar: lunar.observe(["challenge-1"], shape=(0, 5, 5)), "zero"),
        (lambda lunar: lunar.distances(pd.DataFrame({"position": []})), "one column"),
        (lambda lunar: lunar.png("challenge-1", scale=1e9), "`scale`"),
        (lambda lunar: lunar.png("challenge-1", scale=-1), "`scale`"),
    ],
)
def test_invalid_input_names_its_cause(call: Callable[[Tablebase], object], cause: str) -> None:
    with pytest.raises(ValueError, match=cause):
        call(Tablebase("lunar"))


def test_an_observation_too_large_for_memory_is_an_exception() -> None:
    with pytest.raises(MemoryError):
        Tablebase("lunar").observe(["challenge-1"] * 100, shape=(60_000,) * 3)


def test_an_unsolvable_position_has_a_reason() -> None:
    solution = Tablebase("bloxorz").solve("SoT")
    assert (solution.distance, solution.moves) == (None, [])
    assert "hole" in str(solution.why)


def test_rows_match_the_command() -> None:
    options = "--size 5x3 --robots 3..5 --distance 2.. --count 9 --seed 4 --unique"
    printed = run_command("export", "lunar", *options.split(), "--fields", "id,best_moves").stdout
    rows = Tablebase("lunar").export(
        size=(5, 3),
        robots=range(3, 6),
        distance=(2, None),
        count=np.int64(9),
        seed=4,
        unique=True,
        minimal=False,
        fields=["id", "best_moves"],
    )
    assert len(rows) == 9
    assert rows == [json.loads(line) for line in printed.splitlines()]


def test_a_list_of_positions_gives_a_row_for_each() -> None:
    tables = Tablebase("bloxorz")
    assert [row["distance"] for row in tables.export(["SooT", "SoT"])] == [2, None]
    with pytest.raises(ValueError, match="item 1"):
        tables.export(["SooT", "nonsense"])


def test_a_split_is_saved_and_overwritten_only_with_force(tmp_path: Path) -> None:
    tables, out = Tablebase("cube"), tmp_path / "set"
    options: dict[str, Any] = {"count": 20, "split": {"train": 0.8, "test": 0.2}}
    assert tables.export(out=out, **options) == 20
    saved = [json.loads(line) for line in (out / "test.jsonl").read_text().splitlines()]
    assert saved == tables.export(side="test", **options)
    with pytest.raises(ValueError, match="force=True"):
        tables.export(out=out, **options)
    assert tables.export(out=out, force=True, format="csv", **options) == 20
    assert (out / "test.csv").exists()


def test_too_few_rows_warn() -> None:
    with pytest.warns(UserWarning, match="loosen"):
        assert Tablebase("cube").export(distance=99) == []


def test_tables_are_generated_counted_and_verified(tmp_path: Path) -> None:
    tables = Tablebase("lunar", folder=tmp_path)
    [path] = tables.generate(size="3x3", robots=2)
    assert tables.stats(size="3x3", robots=2)["positions"] == 9 * 8
    assert list(tables.verify()) == [path]
    assert tables.stats(size="3x3", robots=2, instances=True)["histogram"] == [0, 1]

    damaged = bytearray(path.read_bytes())
    damaged[len(damaged) // 2] ^= 1
    path.unlink()
    path.write_bytes(damaged)
    with pytest.raises(puzzlebase.Error, match="generate"):
        tables.verify()


def test_stats_can_count_only_what_a_position_reaches() -> None:
    stats = Tablebase("lunar").stats("1.2/.../...", reachable=True)
    assert stats["positions"] == stats["unsolvable"] == 3


def test_a_missing_table_gives_the_call_that_builds_it(tmp_path: Path) -> None:
    with pytest.raises(puzzlebase.MissingTableError) as caught:
        Tablebase("cube", folder=tmp_path / 'a "b"').stats(size=(7, 7))
    constructor_call, _ = str(caught.value).splitlines()[-1].split(".generate(")
    assert eval(constructor_call).folder == tmp_path / 'a "b"'
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_directory_that_cannot_be_created_is_an_os_error(tmp_path: Path) -> None:
    (tmp_path / "file").touch()
    with pytest.raises(NotADirectoryError):
        Tablebase("cube", folder=tmp_path / "file" / "tables").generate()


def test_building_is_announced_unless_progress_is_off(
    tmp_path: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    for progress in (True, False):
        Tablebase("cube", None, tmp_path / str(progress), progress).distance("c4x4:C710,10")
        assert ("Building" in capsys.readouterr().err) == progress


def test_images_show_the_labels() -> None:
    tables = Tablebase("lunar")
    assert tables.text("1.2/.../...") == "1 . 2\n. + .\n. . ."
    assert struct.unpack(">II", tables.png("1.2/.../...", scale=1)[16:24]) == (114, 114)
    # Both helpers are grey, so only their labels differ.
    seven, eight = (_native.render_frame(tables.svg(f"1.{label}/.../...")) for label in "78")
    assert (seven != eight).any()
    assert "1:U" in pickle.loads(pickle.dumps(tables.solve("challenge-1")))._repr_svg_()


def test_the_command_has_its_exit_statuses() -> None:
    assert run_command("--version").stdout.split() == ["puzzlebase", puzzlebase.__version__]
    assert run_command("solve", "cube", "nonsense").returncode == 2


def test_the_examples_in_the_docs_run(tmp_path: Path) -> None:
    page = (Path(__file__).parents[2] / "docs/python.md").read_text()
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert len(examples) > 3
    subprocess.run([sys.executable, "-c", "\n".join(examples)], cwd=tmp_path, check=True)
