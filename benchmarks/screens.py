"""Times a screenful of text in a warm process, in CPU time: solving, and then printing."""

import io
import os
import tempfile
import time
import timeit
from contextlib import chdir, redirect_stdout

from features import SCREENFULS, write_inputs
from timing import print_header, print_row

from tilerender.apps.cli.terminal import Printout
from tilerender.figure.pipeline import make_document
from tilerender.renderers.registry import find_renderer

TERMS = {0: "vt100", 16: "xterm", 256: "xterm-256color", 2**24: "xterm-direct"}


class Terminal(io.StringIO):
    encoding = "utf-8"

    def isatty(self):
        return True


def time_best(function):
    return f"{1000 * min(timeit.repeat(function, timer=time.process_time, number=1, repeat=7)):.1f}"


def time_screenful(options, columns, lines, colours):
    os.environ.update(COLUMNS=str(columns), LINES=str(lines), TERM=TERMS[colours])
    os.environ.update(COLORTERM="", NO_COLOR="")
    with redirect_stdout(Terminal()):
        printout = Printout(find_renderer("txt"), options)
        document = make_document(printout.suit_options())
        solving = time_best(lambda: make_document(printout.suit_options()))
        return solving, time_best(lambda: printout.draw(document)())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_inputs(())
        print_header("Screenful", "Window", "Solving, ms", "Printing, ms")
        for name, (options, columns, lines, colours) in SCREENFULS.items():
            print_row(
                name, f"{columns} × {lines}", *time_screenful(options, columns, lines, colours)
            )
