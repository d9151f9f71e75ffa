import compileall
import gc
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

# Each worker has a core. BLAS's idle threads would spin on the others'.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

gc.set_threshold(50_000)  # Collecting and running tests makes many objects, and few cycles.

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_configure(config):
    """Where Python is told to keep no bytecode, each command would compile the package anew."""
    if not hasattr(config, "workerinput"):
        compileall.compile_dir(Path(__file__).parent.parent / "tilerender", quiet=1)


def pytest_collection_modifyitems(items):
    """The first worker begins with the files that need Firefox, so only it has to start one.
    It then takes the manual's long tests, so that none is left to run alone at the end."""
    with_firefox = {item.path for item in items if "firefox" in item.name}
    items.sort(key=lambda item: (item.path not in with_firefox, item.path.name != "test_docs.py"))


def pytest_collection_finish():
    """Spares each garbage collection a walk over all the tests and libraries."""
    gc.freeze()


def missing(what):
    """Skips the test, except in CI, where everything must be installed."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


@pytest.fixture
def tmp_path(tmp_path_factory):
    """pytest's own lists the folders of all earlier tests, to find a free number."""
    return Path(tempfile.mkdtemp(dir=tmp_path_factory.getbasetemp()))


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("NO_COLOR", "FORCE_COLOR", "COLORTERM"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def program():
    return lambda name: shutil.which(name) or missing(name)


@pytest.fixture(scope="session")
def cairosvg():
    try:
        import cairosvg
    except OSError:
        missing("libcairo")
    return cairosvg


@pytest.fixture(scope="session")
def press_profile():
    path = Path("/usr/share/color/icc/ghostscript/default_cmyk.icc")
    return path if path.exists() else missing("ghostscript")


@pytest.fixture(scope="session")
def chinese_font():
    path = Path("/usr/share/fonts/truetype/wqy/wqy-microhei.ttc")
    return path if path.exists() else missing("fonts-wqy-microhei")


@pytest.fixture(scope="session")
def browser(program):
    from playwright.sync_api import sync_playwright

    # The shell is the same engine without the browser's windows, and takes half the time.
    chromium = shutil.which("chromium-headless-shell") or program("chromium")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        yield launched
        launched.close()


@pytest.fixture
def open_page(browser):
    """Opens a local file. Requests to any network are refused, and noted in `page.refused`."""
    pages = []

    def open_file(path, **options):
        page = browser.new_page(**options)
        pages.append(page)
        page.refused = []
        page.route(
            "http*://**", lambda route: (page.refused.append(route.request.url), route.abort())
        )
        page.goto(Path(path).absolute().as_uri())
        return page

    yield open_file
    for page in pages:
        page.close()


@pytest.fixture(scope="session")
def firefox(program, tmp_path_factory):
    from marionette_driver.marionette import Marionette

    folder = tmp_path_factory.mktemp("firefox")
    driver = Marionette(
        app="fxdesktop",
        bin=os.path.realpath(shutil.which("firefox-esr") or program("firefox")),
        headless=True,
        port=0,
        workspace=str(folder),
        gecko_log=str(folder / "log"),
        app_args=["-remote-allow-system-access"],  # To set the user's preferences.
        prefs={
            "network.dns.disabled": True,
            # Without these, much of its time goes on its own window and records.
            "layout.frame_rate": 20,
            "places.history.enabled": False,
            "browser.pagethumbnails.capturing_disabled": True,
            "browser.sessionstore.interval": 10**9,
            "browser.chrome.site_icons": False,
            "browser.newtab.preload": False,
            "browser.translations.enable": False,
            "reader.parse-on-load.enabled": False,
            "browser.ml.enable": False,
            # These spare it from starting a process for each page.
            "dom.ipc.processPrelaunch.enabled": False,
            "dom.ipc.keepProcessesAlive.file": 1,
            "dom.ipc.keepProcessesAlive.web": 1,
            "dom.ipc.keepProcessesAlive.webIsolated.perOrigin": 1,
        },
    )
    driver.start_session()
    yield driver
    driver.cleanup()


@pytest.fixture(scope="module")
def chromium_tab(browser):
    from browsers import Chromium

    page = browser.new_page()
    opened = Chromium(page)
    page.route("http*://**", lambda route: (opened.errors.append(route.request.url), route.abort()))
    return opened


def afresh(opened):
    """In light mode, with motion, and 1000 x 700. It must not fail, or ask for the network."""
    opened.go("about:blank")
    opened.errors.clear()
    opened.prefer()
    opened.resize(1000, 700)
    yield opened
    assert not opened.errors


@pytest.fixture
def chromium(chromium_tab):
    yield from afresh(chromium_tab)


@pytest.fixture(params=["chromium", "firefox"])
def tab(request):
    from browsers import Firefox

    if request.param == "firefox":
        yield from afresh(Firefox(request.getfixturevalue("firefox")))
    else:
        yield request.getfixturevalue("chromium")
