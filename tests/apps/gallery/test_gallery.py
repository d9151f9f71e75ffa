import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfReader
from support import ROOT, THEMES, cli, install_plugin, pdf_pixels, run

import tilerender
from tilerender import InputError, OutputError, build_gallery, render
from tilerender.apps.commands import command
from tilerender.apps.gallery.manifest import load_manifest
from tilerender.apps.gallery.state import State

SMALL = '[[item]]\nsize = 4\nhole = ["0,0", [1, 2]]\ntheme = ["bauhaus", "mono"]\n'
WITH_FILES = """
[defaults]
formats = ["svg", "png", "pdf"]
[[item]]
name = "themed"
size = 4
theme = "mine.toml"
[[item]]
name = "read"
input = "grid.txt"
[[item]]
name = "painted"
size = 4
palette = "colours.hex"
[[item]]
name = "lettered"
size = 2
title = "A"
font = "font.ttf"
"""


def manifest(text):
    Path("src").mkdir(exist_ok=True)
    Path("src/m.toml").write_text(text, encoding="utf-8")
    return Path("src/m.toml")


def with_files():
    import pymupdf_fonts

    path = manifest(WITH_FILES)
    Path("src/mine.toml").write_text('extends = "mono"')
    Path("src/grid.txt").write_text("1 1\n1 0\n")
    Path("src/colours.hex").write_text("ff0000\n00ff00\n0000ff\n")
    Path("src/font.ttf").write_bytes(pymupdf_fonts.myfont("spacemo"))
    return path


def snapshot(folder="out", what=Path.read_bytes):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): what(path) for path in files}


def names(text):
    return [item.name for item in load_manifest(manifest(text)).items]


def test_lists_multiply_into_readable_names():
    assert names(SMALL) == ["4-r0c0-bauhaus", "4-r0c0-mono", "4-r1c2-bauhaus", "4-r1c2-mono"]
    assert len(names('[[item]]\nsize = [5, 6]\nhole = "all"\ntheme = "all"')) == 10 * len(THEMES)
    assert names('[[item]]\nname = "Fig"\nsize = 4\nhole = [1, 2]\nstep = [1, 2]') == [
        "fig-step-1",
        "fig-step-2",
    ]
    assert len(names('[[item]]\nsize = 4\npalette = ["red", "gold", "navy"]')) == 1
    assert (
        len(names('[[item]]\nsize = 4\npalette = ["red gold navy", ["red", "gold", "teal"]]')) == 2
    )


def test_names_are_unique_stable_and_inside_the_folder():
    titles = '[[item]]\nsize = 2\ntitle = ["../../x", "/x", "X", "x", "棋", "盘"]\n'
    found = names(titles)
    assert len(set(found)) == 6 and all(name.replace("-", "").isalnum() for name in found)
    assert names(SMALL + titles + titles)[4:] == found


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ('size = 4\ntheem = "mono"', "item 2: unknown key 'theem'; did you mean 'theme'"),
        ('size = 4\ntheme = ["mono", "mnoo"]', "item 2: unknown theme 'mnoo'"),
        ('size = 4\nhole = "9,9"', "item 2: the hole 9,9 is outside"),
        ('size = "big"', "item 2: size: "),
        ('size = 4\ncell = "wide"', "item 2: cell: "),
        ('size = 4\nformats = ["jpx"]', "item 2: formats: unknown format"),
        ('size = 4\npalette = "red gren blue"', "item 2: palette: 'gren'"),
        ('size = 4\nfont = "lost.ttf"', "item 2: cannot read the font file"),
        ('size = 4\nname = "../up"', "item 2: name: "),
        ('size = 8\nname = "4-r0c0-mono"', "item 2: name: another figure"),
        ('size = 4\nfont = "m.toml"', "item 2: font: .* is not a font"),
        ("size = [16, 8]\nstep = 4", "item 2: step: .* 0 to 3"),
        ("size = [8, 6]\nsteps = true", "item 2: steps needs the recursion"),
        ('size = 6\ncolouring = "level"', "item 2: the colouring 'level' needs the recursion"),
        ('size = "7x10"\nwindow = "5,5,3x3"', "item 2: window: .* outside"),
        ('size = 4\nhole = "all"\nhighlight = "3,2"', "item 2: highlight: cell 3,2 is the hole"),
        ('size = 4\nhighlight = "4,0"', "item 2: highlight: cell 4,0 is outside"),
        ('size = 6\nhighlight = "13"', "item 2: highlight: no tile 13 among 12"),
        ("seed = 1", "item 2: give a size, such as 8, or a paper"),
        ('paper = "A4"\nsizes = "scatter"\ntoward = "top"', "item 2: toward says where"),
        ('paper = "A4"\nhole = "900,900"', "item 2: the hole 900,900 is outside"),
        ('paper = "A4"\nstep = 1', "item 2: step needs the recursion"),
        ('size = 4\ntitle_font = "Lost"', "item 2: title-font: no font named"),
        ('size = 4\nicc = "m.toml"', "item 2: icc: .* is not an ICC profile"),
        ('size = 4\nengine = "steam"', "item 2: engine: unknown engine"),
        ("figures = [{size = 4, step = 3}]", "item 2: figures: step: .* 0 to 2"),
        ('size = "2^40"\nhole = "all"', "item 2: .* past the limit of 50,000"),
    ],
)
@pytest.mark.parametrize("dry_run", [False, True])
def test_mistakes_are_reported_before_any_work(second, message, dry_run):
    with pytest.raises(InputError, match=message):
        build_gallery(manifest(f"{SMALL}[[item]]\n{second}"), "out", dry_run=dry_run)
    assert not Path("out").exists()


def test_a_dry_run_lists_and_makes_nothing():
    result = cli("gallery", manifest(SMALL), "-o", "out", "--dry-run")
    assert "make 4-r1c2-mono.svg\n" in result.stdout and not Path("out").exists()


def test_a_dry_run_counts_the_contact_sheet():
    fewer = SMALL.replace(", [1, 2]", "")
    retitled = f'title = "New"\n{fewer}'
    for items, due in ((SMALL, True), (SMALL, False), (fewer, True), (retitled, True)):
        path = manifest(f'contact_sheet = "png"\n{items}')
        foreseen = build_gallery(path, "out", dry_run=True)
        found = build_gallery(path, "out", jobs=1)
        assert (foreseen.made, foreseen.kept) == (found.made, found.kept)
        assert ("contact-sheet.png" in found.made) == due


def test_a_dry_run_names_the_items_that_the_run_then_loses():
    items = {
        "untiled": "size = 5\nhole = [1, 1]",
        "damaged": 'image = "m.toml"',
        "huge": 'region = "disc:200"\nformats = ["tex"]',
        "uncut": 'size = 4\nblank = true\nformats = ["dxf"]',
        "fine": "size = 4",
    }
    path = manifest("".join(f'[[item]]\nname = "{n}"\n{keys}\n' for n, keys in items.items()))
    foreseen, found = build_gallery(path, "out", dry_run=True), build_gallery(path, "out", jobs=1)
    assert set(foreseen.failed) == set(items) - {"fine"}
    assert (foreseen.failed, foreseen.made) == (found.failed, found.made)


def test_the_shown_command_makes_the_same_bytes(monkeypatch):
    path = manifest("""[[item]]
size = 8
hole = [2, 5]
title = "-It's $HOME"
palette = ["red", "rgb(0, 0, 255)", "gold"]
highlight = [[1, [7, 7]]]
window = [1, 1, 7, 7]
labels = true
halo = false""")
    build_gallery(path, "out")
    (item,) = load_manifest(path).items
    words = [word for group in command(item.name, item.written, item.formats) for word in group]
    assert cli(*words[1:]).exit_code == 0
    assert all(Path(file).read_bytes() == snapshot()[file] for file in item.files[:-1])


def test_only_what_changed_is_redone(monkeypatch):
    import pymupdf_fonts

    path = with_files()

    def redone():
        result = build_gallery(path, "out", jobs=1)
        assert not result.failed
        return {Path(file).stem for file in result.made}

    assert redone() == {"themed", "read", "painted", "lettered"}
    dates = snapshot(what=lambda file: file.stat().st_mtime_ns)
    Path("src/grid.txt").touch()
    assert redone() == set() and snapshot(what=lambda file: file.stat().st_mtime_ns) == dates
    for name, file, content in (
        ("themed", "mine.toml", b'extends = "neon"'),
        ("read", "grid.txt", b"1 1\n0 1\n"),
        ("painted", "colours.hex", b"ff0000\nffff00\n0000ff\n"),
        ("lettered", "font.ttf", pymupdf_fonts.myfont("fimo")),
    ):
        before = snapshot()
        Path("src", file).write_bytes(content)
        assert redone() == {name} and snapshot()[f"{name}.png"] != before[f"{name}.png"]
    Path("out/read.png").unlink()
    assert build_gallery(path, "out").made == ["read.png"]
    monkeypatch.setattr(tilerender, "__version__", "99")
    assert len(redone()) == 4


def test_other_peoples_files_are_never_touched():
    Path("out").mkdir()
    Path("out/4-r0c0-mono.svg").write_text("mine")
    Path("out/notes.txt").write_text("mine")
    assert list(build_gallery(manifest(SMALL), "out").failed) == ["4-r0c0-mono"]
    Path("out/4-r1c2-mono.png").write_text("mine")  # Edited, so no longer the gallery's.
    with Path("out/.tilerender-gallery.jsonl").open("a") as state:
        outside = {"file": "../src/m.toml", "source": "", "content": "", "alt": ""}
        state.write(json.dumps(outside) + '\n{"file": "cut sh')
    smaller = manifest(SMALL.replace(', "mono"', ""))
    assert build_gallery(smaller, "out").stale == ["4-r1c2-mono.svg", "thumbs/4-r1c2-mono.png"]
    assert len(build_gallery(smaller, "out", prune=True).pruned) == 2
    left = {name: data for name, data in snapshot().items() if "mono" in name or "notes" in name}
    assert left == dict.fromkeys(["4-r0c0-mono.svg", "4-r1c2-mono.png", "notes.txt"], b"mine")
    Path("out/index.html").write_text("mine")
    with pytest.raises(OutputError, match="was not made by this gallery"):
        build_gallery(smaller, "out")


def test_a_failing_or_dying_item_costs_only_itself(tmp_path):
    env = install_plugin(tmp_path, "fatal", "import os\ndef write(scene, stream): os._exit(9)")
    bad = '[[item]]\nname = "dies"\nsize = 2\nformats = ["fatal"]\n'
    bad += '[[item]]\nname = "odd"\nsize = "3x5"\n'
    path = manifest(bad + '[[item]]\nsize = 4\nhole = "all"')
    done = run("tilerender", "gallery", path, "-o", "out", "-j", 2, env=env)
    assert done.returncode == 1 and "2 failed: dies, odd" in done.stdout
    assert "dies: its worker process died" in done.stderr and "3 x odd" in done.stderr
    assert len(list(Path("out").glob("*.svg"))) == 16


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_killed_run_resumes():
    path = manifest('[[item]]\nsize = 16\nhole = "all"\ncell = 4')
    with subprocess.Popen(
        [sys.executable, "-m", "tilerender", "gallery", path, "-o", "out"]
    ) as process:
        while len(list(Path("out").glob("*.svg"))) < 10 and process.poll() is None:
            time.sleep(0.005)
        os.kill(process.pid, signal.SIGKILL)
    result = build_gallery(path, "out")
    assert len(result.kept) >= 27 and result.made and not result.failed
    assert len(result.kept) + len(result.made) == 3 * 256


def test_any_executor_gives_the_same_bytes():
    path = with_files()
    build_gallery(path, "out")
    assert snapshot()["read.png"] == render(2, hole=(1, 1)).to_bytes("png")
    for name, executor in (
        ("threads", ThreadPoolExecutor(2)),
        ("spawned", ProcessPoolExecutor(2, get_context("spawn"))),
    ):
        with executor:
            build_gallery(path, name, executor=executor)
        assert snapshot(name) == snapshot()


def test_its_own_pool_works_under_spawn():
    code = "import multiprocessing as m, tilerender as t; m.set_start_method('spawn'); "
    code += f"print(t.build_gallery({str(manifest(SMALL))!r}, 'out', jobs=2))"
    assert run(sys.executable, "-c", code).stdout == "12 files made, 0 up to date\n"


def test_a_dask_cluster_gives_the_same_bytes_without_seeing_the_files():
    from distributed import Client, LocalCluster

    path = with_files()
    build_gallery(path, "out")

    def hide(folder):
        def audit(event, arguments):
            if event == "open" and str(arguments[0]).startswith(folder):
                raise PermissionError("this worker shares no disk")

        sys.addaudithook(audit)

    local = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        with Client(cluster) as client:
            client.run(hide, str(Path.cwd()))
        done = run(
            "tilerender", "gallery", path, "-o", "far", "--scheduler", cluster.scheduler_address
        )
    assert done.returncode == 0, done.stderr
    assert snapshot("far") == snapshot()


def test_contact_sheets(program):
    path = manifest('contact_sheet = "png"\n[[item]]\nsize = 4\nhole = "all"\nseed = [1, 2]')
    build_gallery(path, "out", contact_sheet="pdf")
    pages = PdfReader("out/contact-sheet.pdf").pages
    assert [page.get_contents().get_data().count(b" Do") for page in pages] == [30, 2]
    assert "Gallery" in pages[0].extract_text().replace(" ", "")
    assert (pdf_pixels(Path("out/contact-sheet.pdf").read_bytes()) == (29, 53, 87)).all(-1).any()
    assert run(program("qpdf"), "--check", "out/contact-sheet.pdf").returncode == 0
    colours = {colour for _, colour in Image.open("out/contact-sheet.png").getcolors(10**6)}
    assert (0x1D, 0x35, 0x57) in colours


def test_a_face_of_a_font_collection_travels_with_its_item(chinese_font):
    path = manifest(
        '[[item]]\nname = "a"\nsize = 2\ntitle = "il"\nfont = "all.ttc#WenQuanYiMicroHeiMono"'
    )
    Path("src/all.ttc").write_bytes(chinese_font.read_bytes())
    with ThreadPoolExecutor(1) as executor:
        assert not build_gallery(path, "out", executor=executor).failed
    named = render(2, title="il", font="WenQuanYi Micro Hei Mono").to_bytes("svg")
    assert snapshot()["a.svg"] == named != render(2, title="il", font=chinese_font).to_bytes("svg")


def test_the_authors_folders_are_not_published(tmp_path):
    for folder, colour in (("secret-one", "red"), ("secret-two", "navy")):
        Path(folder).mkdir()
        Image.new("RGB", (8, 8), colour).save(f"{folder}/photo.png")
    Path("secret-one/inks.hex").write_text("ff0000\n00ff00\n0000ff\n")
    one = (tmp_path / "secret-one").as_posix()
    path = manifest(f"""
[[item]]
size = 4
image = ["{one}/photo.png", "../secret-two/photo.png"]
formats = ["svg", "html", "json"]
[[item]]
size = 4
palette = "{one}/inks.hex"
[[item]]
figures = [{{size = 4, image = "{one}/photo.png"}}]
""")
    assert not build_gallery(path, "out", jobs=1, contact_sheet="pdf").failed
    assert not [name for name, data in snapshot().items() if b"secret" in name.encode() + data]
    assert "secret" not in PdfReader("out/contact-sheet.pdf").pages[0].extract_text()
    page = Path("out/index.html").read_text(encoding="utf-8")
    assert all(f"--{x}" in page for x in ("image photo.png", "image photo-2.png", "palette inks"))


def test_a_sheet_with_a_grid_is_published_with_a_command_that_makes_it():
    figures = '[{grid = "1 1\\n1 0", title = "It\'s"}, {figures = [{size = 2}], tex-math = true}]'
    assert not build_gallery(manifest(f'[[item]]\nname = "a"\nfigures = {figures}'), "out").failed
    data = re.search(r'application/json">(.*)</script>', Path("out/index.html").read_text("utf-8"))
    words = shlex.split(" ".join(json.loads(data[1])["figures"]["a"]["posix"]))
    build_gallery(manifest("\n".join(words[2 : words.index(">")])), "again")
    assert snapshot("again")["a.svg"] == snapshot()["a.svg"]


def test_a_long_text_travels_in_a_script_that_goes_with_its_item():
    path = manifest('[[item]]\nname = "a"\nsize = "3x600"\nstyle = "box"\nformats = "txt"')
    build_gallery(path, "out", jobs=1)
    assert b"This is the top left" in (first := snapshot())["thumbs/a.js"]
    Path("out/thumbs/a.js").unlink()
    assert not build_gallery(path, "out", prune=True).pruned and snapshot() == first
    other = manifest('[[item]]\nsize = 2\nformats = "txt"')
    assert "thumbs/a.js" in build_gallery(other, "out", jobs=1, prune=True).pruned


def test_a_stored_state_of_version_2():
    shutil.copytree(ROOT / "tests" / "stored" / "2" / "gallery", "out")
    state = State(Path("out"))
    facts = state.current("thumbs/old.png", "0" * 24).facts
    assert facts == ("2 × 2", "0,0", "neon", "#07050f", "#07050f")
    result = build_gallery(manifest("[[item]]\nsize = 2"), "out", jobs=1, prune=True)
    assert result.pruned == ["old.txt", "thumbs/old.png"]
