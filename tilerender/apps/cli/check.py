"""The command that checks one tiling, or grades a class's."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from ...base.errors import InputError, locate_errors, warn
from ...base.files import note_input
from ...base.running import track
from ...base.writing import Staging
from ...figure.options.table import note_inputs, parse_options
from . import console
from .parameters import FILE, make_parameters, output_option


@click.command(
    params=make_parameters(
        ["hole", "region", "empty", "board"],
        hole="The task's hole, or 'none'; may repeat. Default: any.",
        region="The cells that are to be covered; 'auto' for those that are.",
        empty="The label of cells that no tile covers, such as 0; or 'none'.",
    ),
    epilog="""\b
Examples:
  tilerender check answer.txt -o faults.png
  tilerender check answers/ --size 8 --hole 2,5 --table marks.csv -o faulty.pdf

\b
Exit status of one file: 0 valid; 1 faulty; 2 unread.
Of several files: 0 if all are valid, and otherwise 1.""",
)
@click.argument(
    "files", nargs=-1, required=True, metavar="FILE...", type=click.Path(readable=False)
)
@click.option("--size", metavar="SIZE", help="The task's side, or ROWSxCOLS. Default: any.")
@click.option(
    "--json", "as_json", is_flag=True, help="Print the report as JSON; of several, a list."
)
@click.option("--table", type=FILE, metavar="FILE.csv", help="Write a row for each file, as CSV.")
@output_option(
    metavar="PICTURE",
    help="Draw the pieces with their faults; of several files, a sheet of the faulty ones.",
)
@click.option("--theme", metavar="NAME|FILE", help="The picture's theme. Default: textbook.")
@click.option(
    "--cell", metavar="LENGTH", help="A cell's side in the picture: pixels, or as in 8mm."
)
@click.option("--columns", metavar="N", help="How many answers stand in a row of the sheet.")
def check(
    files: tuple[str, ...], as_json: bool, table: Path | None, output: Path | None, **options: Any
) -> None:
    """Check tilings and list their faults.

    FILE is tilerender's JSON, a printed grid, a drawing of walls or a list of tiles. A folder
    stands for all its files, and - is standard input. Several files get a line each.
    """
    from ...figure.saving import format_for, save_all
    from ...figure.tilings import parse_task
    from ...readers.regions import read_region
    from .. import grading

    # A mistake in the options must stop the command, and not mark every answer as unread.
    look = {name: options.pop(name) for name in ("theme", "cell", "columns")}
    task = options | {"hole": options["hole"] or None}
    targets = [(output, format_for(output, None))] if output else []
    outputs = [path for path in (table, output) if path and str(path) != "-"]
    if len(set(map(os.path.realpath, outputs))) < len(outputs):
        raise InputError("the table and the picture are one file; give each its own name")
    answers = list(grading.find_answers(files, outputs))
    is_alone = answers == list(files) and len(files) == 1
    # The status is the verdict, even if the picture's reader has left.
    with suppress(BrokenPipeError), Staging() as staging:
        note_inputs(parse_options(look))
        parsed = parse_task(**task)
        if parsed.region not in (None, "auto"):
            with locate_errors("region"):
                read_region(parsed.region, None)
        for answer in answers:
            note_input(answer)
        staging.plan(*outputs)
        with console.progress_bar("Checking"):
            marks = [grading.mark_answer(file, task) for file in track(answers, len(answers))]
            report, holes = marks[0].report if is_alone else None, parsed.holes or ()
            if output and report:
                save_all(grading.draw_faults(report, holes, **look), targets, staging)
            elif output and any(mark.verdict == "faulty" for mark in marks):
                save_all(grading.draw_fault_sheet(marks, holes, **look), targets, staging)
            elif output and not is_alone:
                if is_ours := grading.holds_marks(output):
                    staging.remove(output)
                ending = ", and the old one is deleted" if is_ours else ""
                warn(f"no answer is faulty, so no picture is written{ending}")
        if table and str(table) != "-":
            with staging.open(table) as stream:
                # Without the mark, Excel takes the file for its own code page.
                stream.write(grading.write_table(marks).encode("utf-8-sig"))
        if str(table) == "-":
            console.show(grading.write_table(marks).encode())
        else:
            for note in report.notes if report else ():
                warn(note)
            console.show(grading.write_verdicts(marks, is_alone, as_json))
    if is_alone and not marks[0].report:
        name = "" if files[0] == "-" or repr(files[0]) in marks[0].error else f"{files[0]}: "
        raise InputError(name + marks[0].error)
    sys.exit(0 if all(mark.verdict == "valid" for mark in marks) else 1)
