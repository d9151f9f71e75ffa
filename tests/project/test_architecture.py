import ast
import importlib.util
import sys
from graphlib import TopologicalSorter

import pytest
from support import ROOT, run

FLOORS = [
    *("base", "tiling", "geometry", "solving", "colours", "text", "readers", "draw", "page"),
    *("renderers", "figure", "plugin", "apps", "sphinx", "markdown", "__main__"),
]
HEAVY = {
    "numpy",
    "PIL",
    "svgwrite",
    "pydyf",
    "cairosvg",
    "coloraide",
    "uharfbuzz",
    "tqdm",
    "jinja2",
    "fontTools",
    "uniseg",
    "svgelements",
    "pathops",
    "resvg_py",
    "shapely",
    "matplotlib",
    "flask",
}

# A plain board needs none of these, so it should not wait for them.
FOR_OTHER_FIGURES = {
    f"tilerender.{name}"
    for name in (
        *("figure.mosaic", "figure.lettering", "figure.kinds.region", "figure.kinds.repeat"),
        *("solving.regions", "solving.sizes", "readers.boards", "readers.checking", "text.font"),
        *("readers.pictures", "colours.press", "page.print_on", "page.cutting", "draw.pieces"),
        *("apps.recipes", "apps.cli.slips", "tiling.region"),
    )
}


def imports(path):
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            source = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from [source] if node.module else (f"{source}.{each.name}" for each in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_imports_run_downward():
    floor = {name: number for number, name in enumerate(FLOORS)}
    reach_the_root = set()
    for path in set((ROOT / "tilerender").rglob("*.py")) - {ROOT / "tilerender" / "__init__.py"}:
        own = path.relative_to(ROOT).parts[1].removesuffix(".py")
        for module in imports(path):
            if module in ("tilerender", "tilerender.__version__"):
                reach_the_root.add(path.name)
            elif module.startswith("tilerender."):
                other = module.split(".")[1]
                assert other == own or floor[other] < floor[own], f"{path} imports {module}"
                assert (own, other) != ("renderers", "solving")
    # For the version number; and a Tiling, to display itself in a notebook.
    assert reach_the_root == {"main.py", "recipes.py", "sphinx.py", "tiling.py"}


def test_the_modules_import_each_other_in_no_circle():
    def name(path):
        return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")

    paths = set((ROOT / "tilerender").rglob("*.py")) - {ROOT / "tilerender" / "__init__.py"}
    graph = {name(path): set(imports(path)) - {name(path)} for path in paths}
    TopologicalSorter(graph).prepare()  # It raises on a circle.


def test_no_module_uses_the_private_members_of_another():
    for path in (ROOT / "tilerender").rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
        own = {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}
        own |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
        own |= {ast.unparse(node.target) for node in nodes if isinstance(node, ast.AnnAssign)}
        used = {node.attr for node in attributes} - own
        used |= {node.name for node in nodes if isinstance(node, ast.alias)}
        private = {name for name in used if name.startswith("_") and not name.endswith("_")}
        assert private <= {"_replace", "_asdict", "_fields", "_exit"}, (
            path
        )  # The standard library's.


@pytest.mark.parametrize(
    ("arguments", "needed"),
    [
        ("--help", set()),
        ("render --help", set()),
        ("themes", set()),
        ("render 8", {"numpy"}),
        ("render 8 -o a.json", {"numpy"}),
        ("render 8 -o a.png", {"numpy"}),
        ("render 8 -o a.svg", {"numpy"}),
        ("render 8 --editable -o a.svg", {"numpy", "svgwrite"}),
        ("render 8 -o a.pdf", {"numpy", "pydyf"}),
    ],
)
def test_only_what_is_needed_is_imported(arguments, needed):
    done = run(
        sys.executable, "-X", "importtime", "-m", "tilerender", *arguments.split(), check=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert {name.split(".")[0] for name in loaded} & HEAVY == needed
    assert all(importlib.util.find_spec(name) for name in FOR_OTHER_FIGURES)
    assert not loaded & FOR_OTHER_FIGURES


def test_no_stage_asks_which_kind_it_has():
    package = ROOT / "tilerender"
    for path in (package / "figure").glob("*.py"):
        named = {module for module in imports(path) if ".kinds." in module}
        # The picture gives colours to any kind, and `count` and `tilings` list solutions.
        allowed = {"resolve": "mosaic", "tilings": "solution"}.get(path.stem, "base")
        assert {module.rpartition(".")[2] for module in named} <= {"base", allowed}, path
