"""The `puzzlebase` command."""

import signal
import sys

from puzzlebase import _native


def main() -> int:
    """Runs the command, and returns its exit status."""
    # Python's handler would defer Ctrl-C until the command had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_command(["puzzlebase", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
