import sys
from os.path import dirname  # It is loaded already, and pathlib is not.

if __name__ == "__main__":
    # `python -m` looks for every module in the current folder first, and the command does not.
    if not sys.flags.safe_path and sys.path[0] != dirname(dirname(__file__)):  # noqa: PTH120
        del sys.path[0]
    from .apps.cli.launch import launch

    launch()
