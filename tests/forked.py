"""Runs a tool in a process of its own, forked from one that has imported its libraries already.

Importing Sphinx takes longer than building a small site. tilerender is imported afresh each time.
"""

import multiprocessing
import os
import runpy
import sys
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

_LIBRARIES = ["forked", "sphinx.cmd.build", "myst_parser.sphinx_ext.main", "furo", "numpy", "pydyf"]
_LIBRARIES += ["svgwrite", "PIL.Image", "mkdocs.commands.build", "pymdownx.superfences"]


def run_module(module, *arguments):
    """It is like `run(sys.executable, "-m", module, *arguments)`."""
    from sphinx.application import builtin_extensions

    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([*_LIBRARIES, *builtin_extensions])
    with TemporaryDirectory() as folder:
        streams = Path(folder, "stdout"), Path(folder, "stderr")
        process = context.Process(target=_run, args=(module, arguments, streams))
        process.start()
        process.join()
        return CompletedProcess(arguments, process.exitcode, *(s.read_text() for s in streams))


def _run(module, arguments, streams):
    for descriptor, path in enumerate(streams, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
    sys.argv = [module, *arguments]
    runpy.run_module(module, run_name="__main__")
