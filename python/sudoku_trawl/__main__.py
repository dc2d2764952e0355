"""The command `trawl`, for the wheel's scripts and for `python -m sudoku_trawl`."""

import os
import signal
import sys

from ._native import command


def main() -> None:
    # Python has put in its own handler, unless Ctrl-C is to be ignored.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # As in a Rust program, lest a file or a pipe get the descriptor of a closed standard stream.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if stream is None:
            os.open(os.devnull, os.O_RDWR)
    command(sys.argv[1:])


if __name__ == "__main__":
    main()
