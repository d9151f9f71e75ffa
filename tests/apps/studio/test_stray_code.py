"""Workers, of the studio or a gallery, import nothing from the folder in which they start."""

import multiprocessing
import sys
from pathlib import Path

import pytest
from studios import AS_MODULE, Studio
from support import ROOT, install_plugin, run

LAYOUT = "def write(tile):\n    return False"
SCRIPT = """import multiprocessing, sys
sys.path[1:1] = [{root!r}, {site!r}]
multiprocessing.set_start_method({method!r})
import tilerender
from tilerender.apps.cli.launch import launch
launch() if sys.argv[1:] else print(tilerender.build_gallery("m.toml", "out", jobs=1))
"""


@pytest.fixture
def env():
    """The folder has a student's files, and a plug-in is installed elsewhere."""
    for name in ("random", "signal", "numpy", "multiprocessing"):
        Path(f"{name}.py").write_text(f"open({str(Path('ran').absolute())!r}, 'w')")
    Path("m.toml").write_text('[[item]]\nsize = 4\nsizes = "mine"\nformats = "svg"')
    yield install_plugin(Path.cwd(), "mine", LAYOUT, "layouts")
    assert not Path("ran").exists()


def write_script(method="spawn"):
    """It runs under -E, as pipx's commands do, so it finds the plug-in by its own sys.path."""
    Path("bin").mkdir()
    text = SCRIPT.format(root=str(ROOT), site=str(Path("site").absolute()), method=method)
    Path("bin/script.py").write_text(text)
    return sys.executable, "-E", "bin/script.py"


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_gallery_from_a_script(env, method):
    done = run(*write_script(method))
    assert (done.stdout, done.stderr) == ("2 files made, 0 up to date\n", "")


def test_a_gallery_from_python_m(env):
    assert run(*AS_MODULE, "gallery", "m.toml", "-o", "out", env=env).returncode == 0


@pytest.mark.parametrize("as_module", [False, True])
def test_the_studio(env, as_module):
    with Studio(".", env=env, program=AS_MODULE if as_module else write_script()) as studio:
        assert studio.preview({"size": "4", "sizes": "mine"})["data"]
        assert studio.run("download", {"size": "4", "sizes": "mine"}, format="pdf")["data"]
