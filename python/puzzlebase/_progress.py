"""Displays the progress of long calls on standard error. The compiled module calls this."""

import sys


def print_progress(messages: list[str], previous_status: str, status: str) -> None:
    """Prints `messages`. In a terminal or a notebook, it also replaces the status line."""
    if sys.stderr is None:
        return
    text = "".join(f"{message}\n" for message in messages)
    if sys.stderr.isatty() or "ipykernel" in sys.modules:
        text = f"\r{' ' * len(previous_status)}\r{text}{status}"
    print(text, end="", file=sys.stderr, flush=True)
