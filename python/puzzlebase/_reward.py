"""A reward function for TRL's trainers."""

from collections.abc import Mapping, Sequence
from typing import Any

from puzzlebase._registry import to_function_name
from puzzlebase._tablebase import StrPath, Tablebase

# The types of the content parts that hold a reply, as opposed to reasoning or an image.
_TEXT_PART_TYPES = ("text", "output_text")


class Reward:
    """Scores a batch of completions. `reward` creates one."""

    def __init__(self, tablebase: Tablebase) -> None:
        self.__name__ = to_function_name(tablebase.puzzle)
        self._tablebase = tablebase
        self._tablebases_by_metric = {None: tablebase, tablebase.metric: tablebase}

    def __repr__(self) -> str:
        return f"Reward({self._tablebase!r})"

    def __call__(
        self,
        completions: Sequence[object],
        position: Sequence[str | None],
        metric: Sequence[str | None] | None = None,
        puzzle: Sequence[str | None] | None = None,
        **others: Any,
    ) -> list[float | None]:
        """Returns the reward of each completion, from 0 to 1, or None for a row of another task.

        Args:
            completions: Each is text, or chat messages, of which the assistant's last is read.
                Anything else gets 0.
            position: The dataset's column of positions. None marks a row of another task.
            metric: Its column of metrics, if it has one. Each row is scored in its metric.
            puzzle: Its column of puzzle names, if it has one. Other puzzles are other tasks.
            **others: The trainer's other arguments, which are ignored.
        """
        row_count = len(completions)
        metrics = [None] * row_count if metric is None else metric
        puzzles = [None] * row_count if puzzle is None else puzzle
        if not row_count == len(position) == len(metrics) == len(puzzles):
            raise ValueError(f"`position`, `metric` and `puzzle` must have {row_count} items each")
        rewards: list[float | None] = []
        for completion, text, metric_name, puzzle_name in zip(
            completions, position, metrics, puzzles, strict=True
        ):
            if text is None or not self._accepts_puzzle(puzzle_name):
                rewards.append(None)
                continue
            try:
                rewards.append(self.score_completion(text, completion, metric_name))
            except (TypeError, ValueError) as error:
                raise ValueError(f"item {len(rewards)}: {error}") from error
        return rewards

    def score_completion(self, position: str, completion: object, metric: str | None) -> float:
        """Returns the reward of one completion, in `metric` or else in the tablebase's."""
        tablebases, default = self._tablebases_by_metric, self._tablebase
        if metric not in tablebases:
            tablebases[metric] = Tablebase(default.puzzle, metric, default.folder)
        return tablebases[metric]._tables.compute_reward(position, _extract_reply(completion))

    def _accepts_puzzle(self, name: str | None) -> bool:
        return name is None or str(name).lower() == self._tablebase.puzzle


def reward(puzzle: str, metric: str | None = None, folder: StrPath | None = None) -> Reward:
    """Returns a reward function for TRL, for a dataset that has a `position` column.

    The reward is 1 for an optimal solution, above 0.5 for a longer one, at most 0.5 for progress,
    and otherwise 0. The arguments are those of `Tablebase`.

    >>> replies = ["<answer>1:U 1:L 1:D 1:L</answer>", "no idea", "42"]
    >>> reward("lunar")(replies, position=["challenge-1", "challenge-1", None])
    [1.0, 0.0, None]
    """
    return Reward(Tablebase(puzzle, metric, folder))


def _extract_reply(completion: object) -> str:
    """Returns the text of the assistant's last message that has any, or else an empty string."""
    if isinstance(completion, str):
        return completion
    for message in reversed(_to_list(completion)):
        is_assistant = isinstance(message, Mapping) and (
            str(message.get("role", "assistant")) == "assistant"
        )
        if is_assistant and (text := _extract_text(message.get("content"))):
            return text
    return ""


def _extract_text(content: object) -> str:
    """Returns the text of a message's content, which is a string or a list of parts."""
    texts = (
        part.get("text") if _is_text_part(part) else part  # A part may be a bare string.
        for part in _to_list(content)
    )
    return "\n".join(text for text in texts if isinstance(text, str))


def _is_text_part(part: object) -> bool:
    return isinstance(part, Mapping) and str(part.get("type", "text")) in _TEXT_PART_TYPES


def _to_list(value: Any) -> list[Any]:
    """Returns the items of a list, a tuple or an array. Any other value is a single item."""
    if hasattr(value, "tolist"):  # pandas reads a Parquet list as a NumPy array.
        value = value.tolist()
    return list(value) if isinstance(value, list | tuple) else [value]
