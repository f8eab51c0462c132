"""Keeps the tables of the tests and doctests out of the user's data directory."""

from collections.abc import Iterator

import pytest


@pytest.fixture(scope="session", autouse=True)
def tables_directory(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """Points `PUZZLEBASE_TABLES` at one temporary directory for the whole run."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PUZZLEBASE_TABLES", str(tmp_path_factory.mktemp("tables")))
        yield
