"""The studio's server: its guards, its files, its work, and what it draws."""

import io
import json
import re
import shutil
import signal
import socket
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from browsers import wait_for
from PIL import Image
from studios import SLOW, Studio, photograph
from support import ROOT, cli, install_plugin, pixels, run

import tilerender
from tilerender.apps.exploring import apply_changes
from tilerender.apps.studio.controls import STARTS, describe_setup
from tilerender.figure.options.table import ONLY_OF_SHEETS, SPECS

LEAF = (ROOT / "gallery" / "leaf.svg").read_bytes()
TAKING_FILES = [name for name, spec in SPECS.items() if spec.names_a_file]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    with Studio(tmp_path_factory.mktemp("studio")) as running:
        yield running


def list_routes():
    source = (ROOT / "tilerender" / "apps" / "studio" / "server.py").read_text()
    jobs = [("post", name) for name in re.findall(r'"(\w+)": \(.*jobs\.', source)]
    return re.findall(r'app\.(get|post)\("/(\w*)"\)', source) + jobs


def test_every_route_refuses_strangers(studio):
    routes = list_routes()
    assert len(routes) > 10
    before = studio.ask("work")
    for method, path in routes:
        body = {"action": "show", "figure": {"size": "2"}} if method == "post" else None
        for headers, token in (
            ({}, None),
            ({}, studio.token[:-1]),
            ({}, "é"),
            ({"Host": f"example.org:{studio.port}"}, studio.token),
            ({"Host": "localhost.example.org"}, studio.token),
            ({"Origin": "http://example.org"}, studio.token),
            ({"Origin": "http://127.0.0.1:1"}, studio.token),
            ({"Origin": "null"}, studio.token),
        ):
            response = studio.request(path, body, headers, token=token)
            assert response.status == 403, (path, headers, token)
            assert studio.token.encode() not in response.data
    assert studio.ask("work") == before
    for host in (f"localhost:{studio.port}", "127.0.0.1:8022"):  # A tunnel has another port.
        assert studio.request("", headers={"Host": host, "Origin": f"http://{host}"}).status == 200


@on_linux
def test_it_listens_on_loopback_only(studio):
    rows = [line.split() for name in ("tcp", "tcp6") for line in read_table(name)]
    listening = [
        row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{studio.port:04X}")
    ]
    assert listening == [f"0100007F:{studio.port:04X}"]


def read_table(name):
    path = Path("/proc/net", name)
    return path.read_text().splitlines()[1:] if path.exists() else []


def test_the_page_may_run_only_its_own_script_and_needs_no_network(studio):
    response = studio.request("")
    policy, page = response.headers["Content-Security-Policy"], response.data.decode()
    (nonce,) = set(re.findall(r'nonce="([^"]+)"', page))
    assert f"default-src 'none'; script-src 'nonce-{nonce}';" in policy
    assert "frame-ancestors 'none'" in policy and nonce not in studio.request("").data.decode()
    assert set(re.findall(r"https?://[\w.]+", page)) == {"http://www.w3.org"}  # A namespace.
    drawn = studio.request("download", {"figure": {"size": "2"}, "format": "html"})
    assert drawn.headers["Content-Type"] == "application/octet-stream"
    assert drawn.headers["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize("option", TAKING_FILES)
def test_the_page_cannot_name_a_file_of_the_server(studio, option):
    (studio.folder / "secret.txt").write_text("#123456 #abcdef #fedcba")
    (studio.folder / "bare").write_text("#123456 #abcdef #fedcba")
    names = (
        "secret.txt",
        "../../secret.txt",
        "..\\..\\bare",
        "../work.json",
        "C:bare",
        "x" * 300 + ".txt",
    )
    answers = set()
    for name in (*names, str(studio.folder / "bare"), str(studio.folder / "none")):
        figure = {"size": "4", option: name}
        for job in ("preview", "download", "recipe"):
            error = studio.run(job, figure, width=9, height=9, format="png")["error"]
            if name != names[-1]:
                answers.add(re.sub(r"'.*? is not", "is not", error, count=1))
    assert answers == {f"{option}: is not among the studio's files; drop it on the page"}
    assert "error" in studio.preview({"size": "4", option: "bare"})


@pytest.mark.parametrize(
    "figure",
    [
        {"input": "-"},
        {"size": [[1, 1], [1, 0]]},
        {"size": "4", "theme": {"palette": "a.txt"}},
        {"size": "4", "logo": [["a.png"]]},
        {"size": "4", "fills": "red"},
        {"figures": [{"size": 4}]},
        {"size": "4", "title": "a\0b"},
        {"size": "4", "title": "\ud800"},
        {"size": "4", "labels": "perhaps"},
        "4",
    ],
    ids=ascii,
)
def test_a_figure_of_another_form_is_refused(studio, figure):
    response = studio.request("preview", {"figure": figure, "width": 9, "height": 9})
    assert response.status == 400 and json.loads(response.data)["error"]


def test_requests_have_limits(studio):
    assert "from 1 to 4096" in studio.preview({"size": "4"}, width=10**5)["error"]
    assert studio.request("work", {"action": "x" * 2**20}).status == 413
    with closing(studio.connect("upload", b"", {"Content-Length": str(10**9 + 1)})) as connection:
        assert connection.getresponse().status == 413


def test_an_upload_has_the_limits_of_the_command_line(studio):
    before = set((studio.folder / "home").rglob("*"))
    Image.new("1", (20_000, 20_000)).save(huge := io.BytesIO(), "PNG")
    for option, name, data, reason in (
        ("palette", "p.txt", b"red\n" * 300_000, "'p.txt' is larger than the limit of 1 MB"),
        ("image", "huge.png", huge.getvalue(), "past the limit of 250 megapixels"),
        ("image", "leaf.svg", LEAF, "is an SVG, which has no pixels"),
        ("image", "cut.jpg", photograph()[:-200], "'cut.jpg' is cut short"),
        ("detail", "cut.jpg", photograph()[:-200], "'cut.jpg' is cut short"),
        ("logo", "cut.jpg", photograph()[:-200], "'cut.jpg': the picture is cut short"),
        ("recipe", "r.toml", b'recipe = "../../secret.toml"', "this one has recipe"),
        ("recipe", "r.toml", b'Data = "a.csv"', "unknown option"),
        ("recipe", "r.toml", b'figures = [{recipe = "a"}]', "this one has figures"),
        ("font", "f.ttf", b"no font", "f.ttf"),
        ("input", "grid.txt", b"", "grid.txt"),
        ("title", "t.txt", b"text", "unknown option"),
    ):
        error = studio.upload(option, name, data)["error"]
        assert reason in error and str(studio.folder) not in error
    assert set((studio.folder / "home").rglob("*")) == before


def test_other_pieces_can_be_uploaded(studio):
    name = studio.upload("input", "dominoes.csv", b"a,a,b,c\nd,e,b,c\nd,e,f,f\n")["name"]
    assert "--pieces any" in studio.preview({"input": name})["error"]
    assert studio.preview({"input": name, "pieces": "any"})["data"].startswith(b"\x89PNG")


def test_an_upload_stays_in_its_folder_and_replaces_no_other(studio):
    def store(name, colour):
        return studio.upload("palette", name, f"red\nblue\ngreen\n{colour}".encode())["name"]

    assert store("../../Été 1.txt", "gold") == store("C:\\x\\Été 1.txt", "gold") == "Été 1.txt"
    assert store("Été 1.txt", "pink") == "copy-2/Été 1.txt"
    assert [store(name, "tan") for name in ("..", "ember", "con.txt", "a*#b.txt")] == [
        *("file.dat", "ember.dat", "_con.txt", "a__b.txt")
    ]
    facts = studio.preview({"size": "4", "palette": "copy-2/Été 1.txt"})
    assert facts["inEffect"]["palette"] == ["#ff0000", "#0000ff", "#008000", "#ffc0cb"]


def test_a_recipe_opens_and_names_only_uploads(studio):
    (secret := studio.folder / "inks.txt").write_text("red, green, blue")
    text = f'size = 8\nhole = [2, 5]\nmark = ["outline ne"]\npalette = {json.dumps(str(secret))}'
    figure = studio.upload("recipe", "r.toml", text.encode())["figure"]
    plain = {"size": "8", "hole": "2,5", "mark": "outline ne"}
    assert figure == plain | {"palette": "awaited/inks.txt"}
    studio.upload("palette", "inks.txt", b"navy, gold, teal")
    assert studio.upload("recipe", "r.toml", text.encode())["figure"] == figure
    assert "'inks.txt' is not among the studio's files" in studio.preview(figure)["error"]


def test_a_saved_recipe_finds_its_own_file_among_namesakes(studio):
    names = [studio.upload("image", "twin.jpg", photograph(n))["name"] for n in (1, 2)]
    for figure in {"image": names[0]}, {"image": names[1]}, {"size": "8", "logo": names[::-1]}:
        offered = studio.ask("recipe", {"figure": figure, "format": "png"})["toml"]
        assert studio.upload("recipe", "r.toml", offered.encode())["figure"] == figure


def test_a_theme_takes_away_the_look_that_the_last_one_left(studio):
    def choose(*changes):
        studio.edit("show", figure=STARTS["Poster"])
        for each in (*changes, {"theme": "cathedral"}):
            figure = studio.edit("change", changes=each)["figure"]
        return figure.keys() & {"shape", "background"}

    pasted = {"palette": "navy, gold, teal, tomato"}
    exactly = {"theme": None, "colouring": None, "shape": "arc", "background": "#f7efe2"}
    assert choose(pasted) == choose(pasted, {"title": "A"}) == choose(exactly) == set()
    assert choose(pasted, {"shape": "glass"}) == choose({"shape": "arc"}, pasted) == {"shape"}


def test_a_size_past_the_first_formats_limit_says_so(studio):
    figure = STARTS["Teaching figure"] | {"size": "2048"}
    note = studio.preview(figure, 9, 9)["warnings"][0]
    assert note == "size: " + studio.run("vet", figure, format="pdf")["error"]


def test_a_board_too_large_for_a_picture_says_so_before_any_download(studio):
    facts = studio.preview({"size": "2^20"})
    assert facts["warnings"][0].startswith("size: ") and "px" not in facts["summary"]
    assert "past the limit" in studio.run("vet", {"size": "2^20"}, format="pdf")["error"]
    assert "error" not in studio.run("vet", {"size": "2^20"}, format="html")


def test_the_preview_is_the_png(studio):
    figure = tilerender.render(paper="400x600px", title="Hello", theme="jazz")
    facts = studio.preview({"paper": "400x600px", "title": "Hello", "theme": "jazz"}, 900, 600)
    assert np.array_equal(pixels(facts["data"]), pixels(figure.to_bytes("png")))
    assert (facts["alt"], facts["width"], facts["height"]) == (figure.alt, 400, 600)
    assert round(studio.preview({"paper": "10x5in"})["width"]) == 960  # In CSS, 96 make an inch.


@pytest.mark.parametrize("figure", STARTS.values(), ids=STARTS)
def test_a_part_is_that_part_of_the_whole(studio, figure):
    facts = studio.preview(figure, 600, 4000)
    assert not facts["warnings"]
    part = studio.run("part", figure, span=600, x=150, y=90, width=200, height=120)
    difference = pixels(part["data"]).astype(int) - pixels(facts["data"])[90:210, 150:350]
    assert np.abs(difference).mean() < 1


def test_the_preview_tells_what_lies_where(studio):
    (board,) = studio.preview({"size": "8", "cell": "10", "margin": "10"})["boards"]
    assert board["onPage"] == pytest.approx([0.1, 0.1, 0.8, 0.8])
    (board,) = studio.preview({"size": "2^62", "window": "2^61,2^61+8,8x8"})["boards"]
    assert board["cells"] == [str(2**61), str(2**61 + 8), "8", "8"]
    image = studio.upload("image", "a.jpg", photograph())["name"]
    (board,) = studio.preview({"image": image, "crop": "50%,0%,50%x50%", "tiles": "300"})["boards"]
    assert board["onPhotograph"] == pytest.approx([0.5, 0, 0.5, 0.5], abs=0.02)


@pytest.mark.parametrize("start", STARTS)
def test_a_start_is_still_drawn_without_any_one_of_its_options(studio, start):
    for name in STARTS[start]:
        figure = apply_changes(STARTS[start], {name: None})
        assert "error" not in studio.preview(figure, 9, 9), name


def test_every_option_has_a_control():
    controls = {control["name"]: control for control in describe_setup()["controls"]}
    assert controls.keys() == {"size", *SPECS} - {*ONLY_OF_SHEETS}
    assert controls["seed"]["kind"] == "text"
    kinds = [controls[name]["kind"] for name in ("gap", "ink", "logo", "legend", "halo", "order")]
    assert kinds == ["slider", "colour", "file", "flag", "switch", "choice"]


def test_a_change_takes_away_what_no_longer_makes_sense():
    poster = {"paper": "A2", "landscape": True, "sizes": "focus", "toward": "top", "title": "T"}
    assert apply_changes(poster, {"sizes": "scatter"}).keys() == poster.keys() - {"toward"}
    assert apply_changes(poster, {"sizes": "focus"}) == poster
    assert apply_changes(poster, {"paper": None}).keys() == {"sizes", "toward", "title"}
    mosaic = apply_changes(poster | {"theme": "neon"}, {"image": "a.jpg"})
    assert mosaic.keys() == {"paper", "landscape", "title", "image"}
    assert apply_changes(mosaic | {"theme": "neon"}, {"image": "b.jpg"})["theme"] == "neon"
    assert "theme" not in apply_changes(STARTS["Poster"], {"palette": "navy, gold"})
    assert "theme" in apply_changes(
        STARTS["Poster"], {"palette": "#ffb02e, navy"}
    )  # One is its own.
    assert "theme" in apply_changes(STARTS["Teaching figure"], {"palette": "navy, gold"})
    assert "image" not in apply_changes(mosaic, {"animate": "zoom"})
    assert "animate" not in apply_changes(STARTS["Endless zoom"], {"image": "a.jpg"})


@on_linux
@pytest.mark.parametrize("job", ["preview", "thumbnail", "download"])
def test_a_job_that_is_given_up_loses_its_worker(studio, job):
    request = {"figure": SLOW | {"cell": "1"}, "width": 900, "height": 900, "pixels": 900}
    with closing(studio.connect(job, request | {"format": "png"})) as connection:
        assert b"progress" in connection.getresponse().readline()
        busy = studio.list_workers()
        assert studio.preview({"size": "4"})["data"]  # The others go on meanwhile.
    wait_for(lambda: len(busy - studio.list_workers()) == 1)
    assert studio.preview({"size": "4"})["data"]


def test_no_temporary_file_outlasts_a_cancelled_video_or_the_studio():
    video = {"figure": STARTS["Endless zoom"], "format": "mp4"}
    with Studio(".") as studio:
        with closing(studio.connect("download", video)):
            wait_for(lambda: studio.list_temporary("*/*/film.mp4"))
        wait_for(lambda: not studio.list_temporary("*/tilerender-*"))
        with closing(studio.connect("download", video)):
            wait_for(lambda: studio.list_temporary("*/*/film.mp4"))
            studio.stop()
        assert not studio.list_temporary("*")


@on_linux
def test_a_plugin_that_is_greedy_or_dies_costs_only_its_picture():
    greedy = "import numpy\nwrite = lambda tile: len(numpy.empty(5 * 2**30, 'u1'))"
    install_plugin(Path.cwd(), "greedy", greedy, "layouts")
    env = install_plugin(
        Path.cwd(), "fatal", "import os\nwrite = lambda tile: os._exit(1)", "layouts"
    )
    with Studio(".", env=env) as studio:
        assert "MemoryError" in studio.preview({"size": "8", "sizes": "greedy"})["error"]
        for _ in range(3):
            assert "died" in studio.preview({"size": "8", "sizes": "fatal"})["error"]
        assert studio.preview({"size": "8"})["data"]


def test_a_thumbnail_is_drawn_once_unless_its_file_may_change():
    noting = "def write(tile):\n    open('asked', 'a').write('.')\n    return False"
    Path("inks.txt").write_text("red, green, blue")
    Path("m.toml").write_text('[[item]]\nsize = 4\npalette = "inks.txt"')
    with Studio(".", "m.toml", env=install_plugin(Path.cwd(), "noting", noting, "layouts")) as own:

        def draw(figure, side=40):
            return own.run("thumbnail", figure, pixels=side)

        first = draw(figure := {"size": "4", "sizes": "noting"})
        Path("home/files/asked").unlink()
        draw({"size": "2"})  # The worker now holds the stages of another figure.
        assert draw(figure) == first and not Path("home/files/asked").exists()
        assert draw(figure, 50)["data"] != first["data"]
        before = draw(figure := own.ask("work")["figure"])["data"]
        Path("inks.txt").write_text("navy, gold, tomato, teal")
        assert draw(figure)["data"] != before


def test_retyping_an_option_takes_no_other_away(studio):
    studio.edit("show", figure={"paper": "A2", "landscape": True})
    for paper, amend in (("", False), ("A", True), ("A3", True)):
        work = studio.edit("change", changes={"paper": paper}, amend=amend)
    assert work["figure"] == {"paper": "A3", "landscape": True}
    assert studio.edit("change", changes={"paper": None})["figure"] == {}


def test_a_broken_figure_cannot_be_kept(studio):
    assert "#12" in studio.edit("keep", figure={"size": 4, "palette": "#12"})["error"]
    assert not studio.ask("work")["favourites"]


def test_work_is_undone_in_steps_and_outlasts_a_restart():
    with Studio(".") as studio:
        assert studio.ask("work")["figure"] == STARTS["Poster"]
        studio.edit("show", figure={"size": 8})
        for title in ("H", "He", "Hey"):
            studio.edit("change", changes={"title": title}, amend=title != "H")
        work = studio.edit("change", changes={"size": "2^62", "labels": False})
        studio.edit("keep", figure=work["figure"])
        work = studio.edit("undo")
        assert studio.ask("work", seen=work["revision"]) == {}
        studio.process.send_signal(signal.SIGKILL)
    with Studio(".") as studio:
        assert studio.ask("work") | {"revision": 0} == work | {"revision": 0}
        assert studio.list_favourites() == [{"size": "2^62", "title": "Hey"}]
        assert studio.edit("undo")["figure"] == {"size": "8"}
        assert studio.edit("redo")["figure"] == {"size": "8", "title": "Hey"}
        assert not studio.edit("change", changes={"seed": 1})["canRedo"]


@pytest.mark.parametrize("text", ["{", "[]", '{"version": 1}', '{"version": 3}'])
def test_work_that_cannot_be_read_is_left_as_it_is(text):
    Path("work.json").write_text(text)
    done = cli("studio", "--no-browser", "--folder", ".")
    assert done.exit_code == 2 and re.search("move it away|upgrade", done.stderr)
    assert Path("work.json").read_text() == text


def test_a_port_that_is_taken_is_reported():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = cli("studio", "--no-browser", "--folder", ".", "--port", str(taken.getsockname()[1]))
    assert done.exit_code == 2 and "leave --port out" in done.stderr


def test_the_browser_is_given_the_address():
    Path("browser").write_text('#!/bin/sh\necho "$1" > opened\n')
    Path("browser").chmod(0o755)
    with Studio(".", opens=Path("browser").absolute()) as studio:
        wait_for(lambda: Path("opened").exists() and Path("opened").read_text())
        assert Path("opened").read_text().strip() == studio.address


def test_download_command_python_and_manifest_give_the_same_bytes(program):
    formats = ["pdf", "png", "svg"]
    with Studio(".") as studio:
        figures = [
            {
                "image": studio.upload("image", "My cat's.jpg", photograph())["name"],
                "logo": [studio.upload("logo", "leaf.svg", LEAF)["name"]] * 2,
                "title": '-"It\'s" $HOME \\ `é`\n2\x7f',
                "caption": "007",
                "tiles": "200",
                "paper": "A6",
                "dpi": "50",
                "landscape": False,
            },
            {
                "size": "8",
                "theme": studio.upload("theme", "mine.toml", b'extends = "neon"')["name"],
                "palette": "#102030, #c8452d, 808080, gold",
                "gap": "0.25",
                "cell": "12.5",
                "highlight": "1 2,5",
                "labels": True,
                "title": "Index",
            },
        ]
        wanted = []
        for name, data in (
            ("My cat's.jpg", photograph()),
            ("leaf.svg", LEAF),
            ("mine.toml", b'extends = "neon"'),
        ):
            Path(name).write_bytes(data)  # As a colleague would have them.
        for figure, format in zip(figures, ("pdf", "svg"), strict=True):
            studio.edit("keep", figure=figure)
            wanted += [studio.run("download", figure, format=each)["data"] for each in formats]
            recipe = studio.ask("recipe", {"figure": figure, "format": format})
            assert "home/" not in str(recipe)
            file, expected = Path(f"{recipe['stem']}.{format}"), wanted[formats.index(format) - 3]
            for runner, code in ((program("bash"), "command"), (sys.executable, "python")):
                run(runner, "-c", recipe[code], check=True)
                assert file.read_bytes() == expected
                file.unlink()
            Path("r.toml").write_text(recipe["toml"], encoding="utf-8")
            assert tilerender.render(recipe="r.toml").to_bytes(format) == expected
        assert not studio.save(formats)["unsaved"]
    Path("moved").mkdir()
    for name in ("favourites.toml", "favourites-files"):
        shutil.move(name, "moved")
    shutil.rmtree("home")
    assert not tilerender.build_gallery("moved/favourites.toml", "out", jobs=1).failed
    stems = "it-s-home-e-2", "figure-index"
    assert [Path(f"out/{stem}.{x}").read_bytes() for stem in stems for x in formats] == wanted
    with Studio(".", "moved/favourites.toml") as studio:
        first, _ = studio.list_favourites()
        assert studio.run("download", first, format="pdf")["data"] == wanted[0]
        assert not studio.ask("work")["unsaved"]
