"""Nothing is lost: not what an output held before, and not another output."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from support import cli, run

from tilerender import OutputError, TilerenderWarning, build_gallery, render
from tilerender.renderers.registry import formats

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's devices")

BOARD = render(2).text()


def shell(script):
    return run("bash", "-o", "pipefail", "-c", script)


def listing(folder="."):
    return sorted(path.name for path in Path(folder).iterdir())


def protect(name, text=None):
    if text is not None:
        Path(name).write_text(text)
    Path(name).chmod(0o444)


@contextmanager
def files_limited_to(size):
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.fixture
def abandoned_pipe():
    """Makes a link to a pipe whose reader has left."""
    reader, writer = os.pipe()
    os.close(reader)
    yield lambda name: Path(name).symlink_to(f"/dev/fd/{writer}") or name
    os.close(writer)


def test_standard_output_is_added_to():
    done = shell("echo mine > log; tilerender render 2 --format txt -o /dev/stdout >> log")
    assert done.returncode == 0 and Path("log").read_text() == f"mine\n{BOARD}"


@pytest.mark.parametrize("folder", ["/dev/fd", "/proc/self/fd", "/proc/thread-self/fd", "fds"])
@pytest.mark.parametrize("linked", [False, True])
def test_a_descriptor_is_written_at_its_place(folder, linked):
    Path("fds").symlink_to("/dev/fd")
    with Path("log").open("wb", buffering=0) as log:
        Path("near").symlink_to(name := f"{folder}/{log.fileno()}")
        Path("far").symlink_to("near")
        log.write(b"before\n")
        render(2).save("far" if linked else name, format="txt")
        log.write(b"after\n")
    assert Path("log").read_text() == f"before\n{BOARD}after\n"


def test_the_descriptor_of_another_process_is_added_to():
    Path("log").write_text("mine\n")
    with (
        Path("log").open("ab") as log,
        subprocess.Popen("cat", stdin=subprocess.PIPE, stdout=log) as cat,
    ):
        render(2).save(f"/proc/{cat.pid}/fd/1", format="txt")
    assert Path("log").read_text() == f"mine\n{BOARD}"


def test_a_descriptor_for_reading_is_refused():
    Path("log").write_text("mine")
    with Path("log").open() as log, pytest.raises(OutputError, match="only for reading"):
        render(2).save(f"/dev/fd/{log.fileno()}", format="txt")
    assert Path("log").read_text() == "mine"


def test_a_named_pipe_stays_one():
    os.mkfifo("pipe.txt")
    with os.fdopen(os.open("pipe.txt", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        render(2).save("pipe.txt")
        assert reader.read() == BOARD and Path("pipe.txt").is_fifo()


def test_a_link_is_written_through_and_the_mode_is_kept():
    Path("real").mkdir()
    Path("real/a").touch(0o600)
    Path("a.txt").symlink_to("real/a")
    render(2).save("a.txt")
    assert Path("a.txt").is_symlink() and Path("real/a").read_text() == BOARD
    assert Path("real/a").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("output", ["/dev/stdout", "-"])
def test_a_reader_that_leaves_costs_no_file(output):
    done = shell(f"tilerender render 256 --format json -o {output} -o after.svg | head -c1")
    assert (done.returncode, done.stdout, done.stderr) == (0, "{", "")
    assert Path("after.svg").read_bytes() == render(256).to_bytes("svg")


def test_a_reader_that_leaves_costs_no_other_pipe(abandoned_pipe):
    with Path("log").open("w") as log:
        outputs = "-o", abandoned_pipe("gone.txt"), "-o", f"/dev/fd/{log.fileno()}"
        assert cli("render", 2, "--format", "txt", *outputs).exit_code == 0
    assert Path("log").read_text() == BOARD


def test_a_reader_that_leaves_does_not_change_a_verdict(abandoned_pipe):
    result = cli("check", "-", "-o", abandoned_pipe("gone.png"), input="1 1 1\n2 2 2\n")
    assert result.exit_code == 1 and "fault" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("8 --cmyk -o b.eps", "only RGB"),
        ("8 --cmyk -o - --format eps", "only RGB"),
        ("8 --cell 3000 -o b.tex", "TeX cannot"),
        ("8 --cell 3000 -o - --format tex", "TeX cannot"),
        ("1024 --editable -o b.svg", "editable"),
        ("8 --format svg -o /dev/full", "No space left"),
    ],
)
def test_a_late_refusal_leaves_every_output_as_it_was(arguments, message):
    Path("a.pdf").write_text("old")
    result = cli("render", "-o", "a.pdf", *arguments.split(), "-o", "c.pdf")
    assert (result.exit_code, result.stdout) == (2, "") and message in result.stderr
    assert listing() == ["a.pdf"] and Path("a.pdf").read_text() == "old"


def test_a_late_refusal_sends_nothing_down_a_pipe():
    with Path("log").open("w") as log:
        outputs = "-o", f"/dev/fd/{log.fileno()}", "-o", "a.eps"
        assert cli("render", 2, "--cmyk", "--format", "txt", *outputs).exit_code == 2
    assert Path("log").read_text() == ""


@pytest.mark.parametrize(
    "command",
    ["render 2 -o b.png -o a.svg", "themes -o a.svg", "themes mono -o a.toml", "check - -o a.svg"],
)
@pytest.mark.parametrize("fault", ["read-only", "loop of links"])
def test_every_command_refuses_the_same_outputs(command, fault):
    name = command.split()[-1]
    protect("other", "mine") if fault == "read-only" else Path("other").symlink_to(name)
    Path(name).symlink_to("other")
    result = cli(*command.split(), input="1 1\n1 0\n")
    assert (result.exit_code, result.stdout) == (2, "") and fault in result.stderr
    assert listing() == [name, "other"]
    assert fault != "read-only" or Path(name).read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("mine.svg", "read-only"),
        ("loop/a.svg", "loop of links"),
        ("astray.svg", "lost' does not exist"),
        ("mine.svg/a.svg", "does not exist"),
        ("a\0.svg", "cannot name a file"),
        ("\ud800.svg", "cannot name a file"),
        ("a" * 300 + ".svg", "too long"),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_save_says_why_it_cannot(name, message):
    protect("mine.svg", "mine")
    Path("loop").symlink_to("loop")
    Path("astray.svg").symlink_to("lost/a.svg")
    with pytest.raises(OutputError, match=message):
        render(2).save(name)
    assert Path("mine.svg").read_text() == "mine"


@pytest.mark.parametrize("format", formats())
def test_a_full_disk_is_named_and_leaves_the_old_file(format, cairosvg):
    figure, path = render(8), Path(f"a.{format}")
    with pytest.raises(OutputError, match="'/dev/full': No space left"):
        figure.save("/dev/full", format=format)
    path.write_text("old")
    whole = len(figure.to_bytes(format))
    for room in (0, whole // 2, whole - 20):
        with pytest.raises(OutputError, match=r"too large|may be full"), files_limited_to(room):
            figure.save(path)
        assert listing() == [path.name] and path.read_text() == "old"


@pytest.mark.parametrize("size", [2, 16])
def test_eps_never_comes_without_its_page(size, cairosvg):
    figure = render(size)
    figure.to_bytes("eps")
    with pytest.raises(OutputError, match="temporary file"), files_limited_to(100):
        figure.to_bytes("eps")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("check - <&-", "standard input is closed"),
        ("render 2 -o a.svg -o - >&-", "standard output: it is closed"),
        ("render 2 -o a.svg --format txt -o /dev/stdout >&-", "'/dev/stdout': it is closed"),
        ("render 2 -o a.svg -o - >/dev/full", "standard output: No space left"),
        ("themes <&- >&-", "standard output: it is closed"),
        ("--help >/dev/full", "standard output: No space left"),
    ],
)
def test_an_unusable_standard_stream_gets_one_line(command, message):
    done = shell(f"tilerender {command}")
    assert done.returncode == 2 and message in done.stderr and done.stderr.count("\n") == 1
    assert listing() == []


@pytest.mark.parametrize("streams", ["2>/dev/full", "<&- 2>&-"])
def test_work_needs_no_stream_that_it_does_not_use(streams):
    warns = "--labels --cell 2"
    assert shell(f"tilerender render 4 {warns} -o c.png {streams}").returncode == 0
    with pytest.warns(TilerenderWarning):
        assert Path("c.png").read_bytes() == render(4, labels=True, cell=2).to_bytes("png")
    done = shell(f"tilerender render 0 {streams}")
    assert (done.returncode, done.stdout) == (2, "")


def gallery(lines, **options):
    Path("m.toml").write_text(f'[[item]]\nname = "a"\n{lines}')
    return build_gallery("m.toml", "out", jobs=1, **options)


def test_a_read_only_file_costs_its_item_all_its_files_and_is_not_pruned():
    gallery("size = 2")
    protect("out/a.png")
    before = Path("out/a.svg").read_bytes(), Path("out/a.png").read_bytes()
    assert "read-only" in gallery("size = 4").failed["a"]
    assert (Path("out/a.svg").read_bytes(), Path("out/a.png").read_bytes()) == before
    with pytest.warns(TilerenderWarning, match="a.png is read-only"):
        result = gallery('size = 2\nformats = ["txt"]', prune=True)
    assert (result.pruned, result.stale) == (["a.svg"], ["a.png"]) and Path("out/a.png").exists()


@pytest.mark.parametrize("name", ["index.html", ".tilerender-gallery.jsonl"])
def test_a_read_only_page_or_state_stops_a_gallery_before_any_work(name):
    gallery("size = 2")
    protect(f"out/{name}")
    assert not gallery("size = 2").made
    with pytest.raises(OutputError, match="read-only"):
        gallery("size = 4")
    assert Path("out/a.svg").read_bytes() == render(2).to_bytes("svg")


@pytest.mark.parametrize("folder", ["loop", "a" * 300, "a\0"], ids=["loop", "long", "null"])
def test_a_gallery_names_the_folder_that_it_cannot_make(folder):
    Path("loop").symlink_to("loop")
    Path("m.toml").write_text("[[item]]\nsize = 2")
    with pytest.raises(OutputError, match=folder[:1]):
        build_gallery("m.toml", folder)


def test_a_gallery_resumes_after_a_full_disk():
    with pytest.raises(OutputError, match="too large"), files_limited_to(200):
        gallery('size = 2\nformats = ["txt"]')
    assert not gallery('size = 2\nformats = ["txt"]').failed
    assert listing("out") == [".tilerender-gallery.jsonl", "a.txt", "index.html", "thumbs"]
