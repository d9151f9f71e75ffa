"""The installed project works outside the checkout. Its dependencies come from this Python."""

import shutil
import sys
import tarfile
from pathlib import Path

import pytest
from support import ROOT, THEMES, run


@pytest.fixture
def checkout(tmp_path):
    leave = shutil.ignore_patterns(".*", "__pycache__", "dist")
    return shutil.copytree(ROOT, tmp_path / "checkout", ignore=leave)


def assert_installs_and_works(requirement):
    install = [
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
        "--target",
        "site",
    ]
    done = run(sys.executable, "-m", *install, requirement)
    assert done.returncode == 0, done.stderr
    Path("m.toml").write_text('[[item]]\nsize = 2\ntheme = "all"\nformats = ["svg"]')
    code = "import tilerender as t; print(t.__file__); t.build_gallery('m.toml', 'out', jobs=1)"
    done = run(sys.executable, "-c", code, env={"PYTHONPATH": str(Path("site").absolute())})
    assert Path(done.stdout.strip()).parent == Path("site/tilerender").absolute()
    assert len(list(Path("out").glob("*.svg"))) == len(THEMES)
    assert Path("out/index.html").exists() and Path("site/tilerender/py.typed").exists()


def test_from_a_wheel_built_from_the_sdist(checkout):
    run(sys.executable, "-m", "build", "--no-isolation", "-o", "dist", checkout, check=True)
    with tarfile.open(next(Path("dist").glob("*.tar.gz"))) as sdist:
        assert "gallery" not in {name.split("/")[1] for name in sdist.getnames()}
    assert_installs_and_works(next(Path("dist").glob("*.whl")))


def test_from_a_git_url(checkout, program):
    git = (
        program("git"),
        "-C",
        checkout,
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.org",
    )
    for command in (["init"], ["add", "."], ["commit", "-m", "Test"]):
        run(*git, *command, check=True)
    assert_installs_and_works(f"git+{checkout.as_uri()}")
