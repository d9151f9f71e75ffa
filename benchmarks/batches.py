"""Times a print run of badges, and a MkDocs site with and without its figures."""

import shlex
from pathlib import Path

from features import LEAF
from timing import OURS, PYTHON, fair_start, print_header, print_row, time_command

FIRST = "Ada", "Christopher", "Bo", "Zoë", "Mohammed", "Priya", "Siobhán", "Yuki", "Tomasz"
LAST = "Lee", "Lindqvist", "Smith", "Nguyen", "Kowalski", "García", "Müller", "Okafor"
FENCES = "size = 8", "size = 16\nlabels = true", "size = 8\nsteps = true", "size = 32"


def time_badges(count):
    names = (f"{FIRST[n % len(FIRST)]} {LAST[n % len(LAST)]}" for n in range(count))
    rows = (f"{n},{name},Team {n % 7}\n" for n, name in enumerate(names))
    Path("people.csv").write_text("".join(["id,name,team\n", *rows]), encoding="utf-8")
    return time_command(
        f"{OURS} render --data people.csv --paper 90x60mm --logo {shlex.quote(LEAF)} "
        "--title {name} --subtitle {team} --seed {name}{id} --print-on A4 -o badges.pdf"
    )


def time_site(language):
    """It has 200 different fences, on 20 pages."""
    Path("docs").mkdir(exist_ok=True)
    Path("mkdocs.yml").write_text("site_name: A\nmarkdown_extensions: [fenced_code, tilerender]")
    for page in range(20):
        bodies = (
            f'{FENCES[n % 4]}\nhole = "{page % 8},{n % 8}"\nseed = {page}{n}' for n in range(10)
        )
        fences = (f"```{language}\n{body}\n```\n\n" for body in bodies)
        Path("docs", f"{page}.md").write_text("".join(fences))
    return time_command(f"{PYTHON} -m mkdocs build -q")


if __name__ == "__main__":
    with fair_start():
        print_header("Work", "Cost")
        for count in 1000, 10_000:
            print_row(f"{count:,} badges", time_badges(count))
        print_row("a site with its fences as code", time_site("toml"))
        print_row("with 200 figures", time_site("tiling"))
        print_row("and again", time_site("tiling"))
