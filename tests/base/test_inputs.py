"""No command destroys what it reads, and none leaves a stale output that looks current."""

import io
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import cli, run

from tilerender import OutputError, build_gallery, render, sheet

GRID, FAULTY = "1 1\n1 .\n", "1 1 2\n1 2 2\n3 3 3\n"
REFUSAL = "is both an input and an output"


@pytest.fixture(autouse=True)
def files():
    pixels = np.random.default_rng(0).integers(0, 256, (6, 6, 3), np.uint8)
    Image.fromarray(pixels).resize((36, 36), Image.Resampling.NEAREST).save("cat.png")
    Path("grid.txt").write_text(GRID)
    Path("mask.txt").write_text("###\n###\n")
    Path("colours.txt").write_text("red\ngreen\nblue\ngold\n")
    Path("colours.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0h9v9z" fill="#123456"/></svg>'
    )
    Path("theme.txt").write_text('extends = "ember"\n')


@pytest.mark.parametrize(
    ("file", "command"),
    [
        ("cat.png", "render --image cat.png"),
        ("cat.png", "render 4 --logo colours.svg --logo cat.png"),
        ("cat.png", "render --region cat.png"),
        ("mask.txt", "render --region mask.txt"),
        ("grid.txt", "render --input grid.txt"),
        ("colours.txt", "render 4 --palette colours.txt"),
        ("colours.txt", "render --word I --surround colours.txt"),
        ("theme.txt", "render 4 --dark-theme theme.txt"),
        ("cat.png", "explore --image cat.png --tiles 50 --vary seed=1,2"),
        ("cat.png", "explore --tiles 50 --vary image=*.png"),
        ("colours.svg", "palette colours.svg"),
        ("grid.txt", "check grid.txt"),
        ("mask.txt", "check grid.txt --region mask.txt"),
    ],
)
@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_an_output_is_never_an_input(file, command, link):
    before, output = Path(file).read_bytes(), Path("..", Path.cwd().name, file)
    if link:
        link(file, output := Path(f"link{output.suffix}"))
    done = cli(*command.split(), "-o", output)
    assert (done.exit_code, REFUSAL in done.stderr) == (2, True)
    assert Path(file).read_bytes() == before


def test_standard_input_counts_too():
    with Path("grid.txt").open() as grid:
        done = run("tilerender", "render", "--input", "-", "-o", "grid.txt", stdin=grid)
    assert REFUSAL in done.stderr and Path("grid.txt").read_text() == GRID


@pytest.mark.parametrize("give", [str, Image.open, lambda name: Path(name).open("rb")])  # noqa: SIM115
def test_a_figure_never_replaces_its_picture(give, monkeypatch):
    before, picture = Path("cat.png").read_bytes(), Path("cat.png").absolute()
    figure = render(6, image=(given := give("cat.png"))).replace(title="Later")
    getattr(given, "close", list)()
    monkeypatch.chdir("..")
    for each in (figure, sheet([sheet([figure]), render(2)])):
        with pytest.raises(OutputError, match=REFUSAL):
            each.save(picture)
    assert picture.read_bytes() == before


def test_a_picture_that_was_replaced_is_no_longer_guarded():
    render(4, logo="cat.png").replace(logo=None).save("cat.png")
    assert Image.open("cat.png").width > 36


@pytest.mark.parametrize("option", ["image", "region", "logo"])
def test_pictures_come_as_bytes_files_or_images(option):
    data, size = Path("cat.png").read_bytes(), {"size": 12, "cell": 6}
    expected = render(**size, **{option: "cat.png"}).to_bytes("png")
    for given in (data, io.BytesIO(data), Image.open(io.BytesIO(data))):
        figure = render(**size, **{option: given})
        assert figure.to_bytes("png") == figure.replace(alt="").to_bytes("png") == expected


def test_masks_and_drawings_come_as_bytes_too():
    assert render(region=io.BytesIO(b"###\n###\n")).tiling == render(region="mask.txt").tiling
    logos = Path("colours.svg").read_bytes(), "colours.svg"
    assert len({render(2, logo=logo).to_bytes("svg") for logo in logos}) == 1


@pytest.fixture
def answers():
    Path("answers").mkdir()
    Path("answers/al.txt").write_text(GRID)
    Path("answers/bo.csv").write_text(FAULTY.replace(" ", ","))


def test_check_keeps_answers_and_replaces_only_its_own_marks(answers):
    done = cli("check", "answers", "--table", "answers/bo.csv")
    assert REFUSAL in done.stderr and Path("answers/bo.csv").read_text() == FAULTY.replace(" ", ",")
    for picture in ("answers/faulty.pdf", "answers/faulty.png"):
        for _ in range(2):
            done = cli("check", "answers", "--table", "answers/marks.csv", "-o", picture)
            assert (done.exit_code, len(done.stdout.splitlines())) == (1, 2)
        Path(picture).unlink()
    assert Path("answers/marks.csv").read_bytes().startswith(b"\xef\xbb\xbffile,verdict")


def test_the_sheet_of_faults_goes_once_none_is_left(answers):
    cli("check", "answers", "-o", "faulty.pdf")
    assert Path("faulty.pdf").exists()
    Path("answers/bo.csv").write_text(GRID)
    done = cli("check", "answers", "-o", "faulty.pdf")
    assert done.exit_code == 0 and "deleted" in done.stderr and not Path("faulty.pdf").exists()
    assert cli("check", "answers", "-o", "cat.png").exit_code == 0 and Path("cat.png").exists()
    assert cli("check", "answers", "-o", "a.png", "--table", "./a.png").exit_code == 2


def test_an_edited_theme_is_not_replaced():
    for name in ("ember", "jazz"):
        assert cli("themes", name, "-o", "mine.toml").exit_code == 0
    edited = Path("mine.toml").read_text().replace("gap = ", "gap = 0.3 # ")
    Path("mine.toml").write_text(edited)
    assert cli("themes", "ember", "-o", "mine.toml").exit_code == 2
    assert Path("mine.toml").read_text() == edited


def build(items, folder="out", **options):
    Path("g.toml").write_text(items)
    return build_gallery("g.toml", folder, jobs=1, **options)


def test_a_gallery_keeps_an_output_that_is_now_an_input():
    first = '[[item]]\nname = "a"\nsize = 4\nformats = ["json"]\n'
    second = '[[item]]\nname = "b"\ninput = "out/a.json"\nformats = ["txt"]\n'
    build(first)
    assert "a.json" not in build(second, prune=True).pruned and Path("out/a.json").exists()
    with pytest.raises(OutputError, match=REFUSAL):
        build(first + 'theme = "jazz"\n' + second)


def test_a_pattern_matches_any_case_and_none_of_the_gallerys_own_files():
    Path("DOG.PNG").write_bytes(Path("cat.png").read_bytes())
    item = '[[item]]\nimage = "**/*.png"\ntiles = 40\ncell = 4\nformats = ["png"]\n'
    made = build(item, ".").made
    assert sorted(name[:3] for name in made) == ["cat", "dog", "thu", "thu"]
    again = build(item, ".")
    assert (again.made, sorted(again.kept)) == ([], sorted(made))


@pytest.mark.filterwarnings("ignore:.*passed over")
def test_a_gallery_publishes_only_what_it_read():
    Path("stock.csv").write_text(
        "name,hex,supplier\nNavy,#1d3557,SECRET\nGold,#e9b44c,SECRET\nRust,#c8452d,SECRET\n"
    )
    Path("grid.txt").write_text(f"Answer of SECRET:\n\n{GRID}")
    Path("mine.toml").write_text('# SECRET\nextends = "ember"\ndescription = "SECRET"\n')
    Path("mask.txt").write_text("###\n###\n")
    item = '[[item]]\nname = "a"\ninput = "grid.txt"\npalette = "stock.csv"\ntheme = "mine.toml"\n'
    build(item + '[[item]]\nregion = "mask.txt"\n')
    published = b"".join(path.read_bytes() for path in Path("out").rglob("*") if path.is_file())
    assert b"SECRET" not in published and b"Navy" not in published
    assert b"#e9b44c" in Path("out/index.html").read_bytes()
    typed = '[[item]]\ninput = """Answer of SECRET:\n\nQ Q\nQ ."""\nplaced = 0\nname = "b"\n'
    build(item + "placed = 0\nlegend = true\n" + typed)
    page = Path("out/index.html").read_bytes()
    assert not [word for word in (b"SECRET", b"Navy", b"notch", b"Q Q") if word in page]


def test_a_gallery_redraws_when_only_inks_change():
    item = '[[item]]\nname = "a"\nsize = 2\ntheme = "inks.toml"\nformats = ["pdf"]\n'
    pdfs = []
    for inks in ("0 0 0 1", "0.6 0.4 0.4 1"):
        Path("inks.toml").write_text(f'extends = "bauhaus"\nink = "device-cmyk({inks})"\n')
        assert "a.pdf" in build(item).made
        pdfs.append(Path("out/a.pdf").read_bytes())
    assert pdfs[0] != pdfs[1]


def test_replace_misses_later_changes_to_what_it_was_given():
    hole, theme, marked = [2, 5], {"palette": ["red", "green", "blue"]}, [[0, 0]]
    figure = render(8, hole=hole, theme=theme, highlight=marked)
    before = figure.to_bytes("svg")
    hole[0], theme["palette"][0], marked[0][1] = 3, "gold", 4
    figure.options["hole"][0] = 4
    assert figure.replace(alt=None).to_bytes("svg") == before
