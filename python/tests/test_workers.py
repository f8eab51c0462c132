"""How a training job uses the library: with threads, child processes and Ctrl-C."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from puzzlebase import Tablebase

TIMEOUT_SECONDS = 120
posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs fork or signals")


def run_queries(tables: Tablebase) -> list[int]:
    """Uses each kind of call that runs on other threads."""
    positions = ["c4x4:C710,10"] * 2000
    distance, observations = tables.distances(positions)[-1], tables.observe(positions)
    return [int(distance), len(observations), len(tables.export(count=5)), len(tables.generate())]


EXPECTED = [6, 2000, 5, 1]


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_workers_share_one_missing_table(method: str, tmp_path: Path) -> None:
    assert run_queries(Tablebase("cube")) == EXPECTED
    with multiprocessing.get_context(method).Pool(3) as pool:
        results = pool.map_async(run_queries, [Tablebase("cube", folder=tmp_path)] * 3)
        assert results.get(TIMEOUT_SECONDS) == [EXPECTED] * 3
    assert len(list(tmp_path.iterdir())) == 1


def test_threads_share_a_tablebase_whose_table_is_missing(tmp_path: Path) -> None:
    with ThreadPoolExecutor(12) as threads:
        results = threads.map(
            run_queries, [Tablebase("cube", folder=tmp_path)] * 24, timeout=TIMEOUT_SECONDS
        )
        assert list(results) == [EXPECTED] * 24


@posix_only
def test_a_child_forked_during_a_build_inherits_no_lock(tmp_path: Path) -> None:
    tables = Tablebase("lunar", folder=tmp_path)
    builder = threading.Thread(target=tables.distance, args=["challenge-1"])
    builder.start()
    while not any(tmp_path.iterdir()):
        time.sleep(0.001)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(tables.distance("challenge-1")), daemon=True
    )
    child.start()
    builder.join()
    child.join(TIMEOUT_SECONDS)
    assert child.exitcode == 4


@posix_only
@pytest.mark.parametrize(
    "arguments",
    [
        ["-c", "import puzzlebase; puzzlebase.Tablebase('cube').generate(size=(7, 7))"],
        ["-m", "puzzlebase", "generate", "cube", "--size", "7x7"],
    ],
)
def test_ctrl_c_stops_a_long_build(arguments: list[str], tmp_path: Path) -> None:
    with subprocess.Popen(
        [sys.executable, *arguments],
        env=os.environ | {"PUZZLEBASE_TABLES": str(tmp_path)},
        # A job in the background ignores the signal, and so would its children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not any(tmp_path.iterdir()) and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.wait(TIMEOUT_SECONDS) == -signal.SIGINT
    assert not list(tmp_path.glob("cube*.pzb"))


@posix_only
def test_a_tablebase_works_after_an_interruption(tmp_path: Path) -> None:
    tables = Tablebase("cube", folder=tmp_path)
    previous_handler = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    with pytest.raises(KeyboardInterrupt):
        tables.generate(size=(7, 7))
    signal.signal(signal.SIGALRM, previous_handler)
    assert run_queries(tables) == EXPECTED
