"""No work is lost: between folders, studios and versions, or between the studio and a manifest."""

import json
import random
import shutil
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from studios import Studio, photograph
from support import ROOT, cli

from tilerender.apps.gallery.manifest import load_manifest
from tilerender.apps.recipes import digest
from tilerender.apps.studio.manifests import Favourite, ManifestFile
from tilerender.apps.studio.work import WorkFile

STORED = ROOT / "tests" / "stored"
BY_HAND = """# My notes.
title = "Mine"

[defaults]
theme = "ember"  # The house style.

# The cover.
[[item]]
name = "cover"
formats = ["pdf"]
size = 4  # Small.
frame-ms = 100

# Photographs.
[[item]]
name = "pets"
image = "photos/*.jpg"
tiles = [100, 200]

# A sheet.
[[item]]
figures = [{size = 2}, {size = 4}]

# Holes.
[[item]]
hole = "all"
size = [2, 3]
colouring = ["spread", "level"]
# The end.
"""


def write_by_hand(text=BY_HAND):
    Path("photos").mkdir(exist_ok=True)
    for seed, name in enumerate(("cat", "dog", "eel")):
        Path(f"photos/{name}.jpg").write_bytes(photograph(seed))
    (path := Path("m.toml")).write_bytes(text.encode())
    return path


def open_work(manifest):
    """Starts as a studio does, but for its server."""
    return WorkFile(Path("home"), manifest and Path(manifest))


def accept(draft):
    assert load_manifest(draft).items


def list_figures(work):
    return [each.figure for each in work.favourites.values()]


def test_work_belongs_to_its_folder():
    for folder, sizes in (("a", "248"), ("b", "3"), ("a", "")):
        Path(folder).mkdir(exist_ok=True)
        with Studio(folder, "--folder", "../home") as studio:
            for size in sizes:
                studio.edit("keep", figure={"size": size + "x6"})
            studio.save()
    sizes = [len(load_manifest(Path(folder, "favourites.toml")).items) for folder in "ab"]
    assert sizes == [3, 1]


def test_a_change_is_saved_in_place_and_can_be_undone_past_the_save():
    manifest = write_by_hand()
    with Studio(".", manifest) as studio:
        assert not studio.save()["unsaved"] and manifest.read_text() == BY_HAND
        work = studio.edit("change", changes={"title": "New"})
        assert [(x["name"], x["how"]) for x in work["unsaved"]] == [("cover", "changed")]
        assert not studio.save()["unsaved"]
        changed = BY_HAND.replace("frame-ms = 100\n", 'frame-ms = 100\ntitle = "New"\n')
        assert manifest.read_text() == changed
        assert [file.read_text() for file in Path("home/backups").iterdir()] == [BY_HAND]

        studio.edit("change", changes={"paper": "Z"})
        assert studio.save()["error"].startswith("cover: paper")
        studio.edit("undo")
        studio.edit("undo")
        assert not studio.save()["unsaved"] and manifest.read_text() == BY_HAND

        before = studio.ask("work")["favourites"][0]
        studio.edit_favourite("drop", 0)
        assert len(studio.save()["favourites"]) == len(studio.edit("undo")["favourites"]) - 1
        assert studio.save()["favourites"][-1] == before

        # A manifest that is being edited is not written, and the studio goes on.
        studio.edit("keep", figure={"size": "16"})
        manifest.write_text("[[item")
        assert "not valid TOML" in studio.save()["error"]
        assert manifest.read_text() == "[[item"
        manifest.write_text("[[item]]\nsize = 2\n")
        studio.save(["txt"])
        assert tomllib.loads(manifest.read_text()) == {
            "item": [{"size": 2}, {"name": "figure", "size": 16}],
            "defaults": {"formats": ["txt"]},
        }


@pytest.mark.parametrize("seed", range(24))
def test_a_save_changes_the_figures_that_were_changed_and_nothing_else(seed):
    chance = random.Random(seed)
    default, sheets = ('theme = ["ember", "jazz"]', 2) if seed % 3 else ("gap = 0", 1)
    text = BY_HAND.replace('theme = "ember"', default)
    path = write_by_hand(text.replace("\n", "\r\n") if seed % 2 else text)
    manifest = ManifestFile(path, Path("backups"))
    saved = manifest.content.favourites
    wanted = dict(saved)
    for key in chance.sample(list(saved), chance.randint(1, 3)):
        figure = saved[key].figure
        cleared = chance.choice([name for name in figure if name not in ("size", "image")])
        match chance.choice(["change", "clear", "drop", "add"]):
            case "change":
                wanted[key] = replace(saved[key], figure=figure | {"title": 'A "b"\n\\é\x7f'})
            case "clear":
                figure = {name: value for name, value in figure.items() if name != cleared}
                wanted[key] = replace(saved[key], figure=figure)
            case "drop":
                del wanted[key]
            case "add":
                wanted[key + "+"] = Favourite({"size": "8", "title": "Cover"})
    keys = manifest.save(wanted, None, accept)

    items = {item.name: item for item in load_manifest(path).items}
    assert keys.keys() == wanted.keys() and len(items) == len(wanted) + sheets
    for key, before in wanted.items():
        after = manifest.content.favourites[keys[key]]
        assert (after.figure, after.formats) == (before.figure, before.formats)
        assert {name: str(value) for name, value in items[after.name].written.items()} == {
            name: str(value) for name, value in before.figure.items()
        }
        if before == saved.get(key) or before.name.startswith(("cover", "pets")):
            assert after.name == before.name
    written = path.read_bytes().decode()
    assert written.count("\r\n") == (written.count("\n") if seed % 2 else 0)
    kept = [line for line in text.splitlines() if line.startswith(("#", "figures"))]
    if all(wanted.get(key) == each for key, each in saved.items() if "image" in each.figure):
        kept += ['image = "photos/*.jpg"', "tiles = [100, 200]"]
    assert [line for line in kept if line not in written.splitlines()] == []
    assert "# The house style." in written


def test_a_list_is_taken_apart_no_further_than_it_must_be():
    path = write_by_hand('[[item]]\nsize = [2, 4, 8, 16, 32]\nhole = "0,0"\ntheme = "all"\n')
    manifest = ManifestFile(path, Path("backups"))
    wanted = {k: x for k, x in manifest.content.favourites.items() if x.figure["size"] != "4"}
    key = next(key for key, each in wanted.items() if each.figure["size"] == "16")
    wanted[key] = replace(wanted[key], figure=wanted[key].figure | {"title": "T"})
    manifest.save(wanted, None, accept)
    first, changed, rest, last = tomllib.loads(path.read_text())["item"]
    assert [(x["size"], x["theme"]) for x in (first, last)] == [([2, 8], "all"), (32, "all")]
    assert changed["title"] == "T" and len(rest["theme"]) > 5
    assert (
        list(manifest.content.favourites.values())[list(wanted).index(key)].figure["title"] == "T"
    )


@pytest.mark.parametrize("names", [("a", "b"), ("a", "a"), ()], ids=str)
def test_equal_items_are_favourites_of_their_own(names):
    headings = [f'name = "{name}"\n' for name in names] or ["", ""]
    path = write_by_hand("".join(f"[[item]]\n{name}size = 4\n" for name in headings))
    with open_work(path).edit() as work:
        first, second = work.favourites
        work.drop(first)
        assert list(work.favourites) == [second]
        work.undo()
        work.change({"size": "8"}, amend=False)
    ManifestFile(path, Path("backups")).save(work.favourites, None, accept)
    assert [item.written["size"] for item in load_manifest(path).items] == [8, 4]


def test_what_is_unsaved_is_listed_after_a_restart_and_can_be_reverted():
    with open_work(write_by_hand()).edit() as work:
        saved = work.favourites
        work.change(work.figure | {"title": "New"}, amend=False)
        work.drop(list(saved)[1])
        work.keep({"size": "8"})
    work = open_work("m.toml").read()
    assert [how for _, how in work.list_unsaved()] == ["changed", "removed", "new"]
    unsaved = work.favourites
    work.revert(list(work.changes))
    assert list(work.favourites.items()) == list(saved.items()) and "title" not in work.figure
    work.undo()
    assert work.favourites == unsaved
    work.undo()
    assert list(work.favourites)[:-1] == list(saved) and list_figures(work)[-1] == {"size": "8"}


def test_keeping_a_changed_favourite_leaves_the_old_one_as_it_was():
    work = open_work(write_by_hand("[[item]]\nsize = 4")).read()
    for title in ("H", "Hi"):
        work.change({"size": "4", "title": title}, amend=title != "H")
    work.keep(work.figure)
    work.change({"size": "8"})
    assert list_figures(work) == [{"size": "4"}, {"size": "4", "title": "Hi"}]


def test_a_change_here_and_one_in_an_editor_are_both_kept():
    path = write_by_hand('[[item]]\nname = "a"\nsize = 4\n')
    with (file := open_work(path)).edit() as work:
        work.change({"size": "4", "title": "Here"}, amend=False)
    path.write_text('[[item]]\nname = "a"\nsize = 8\n')
    assert file.read().revision > work.revision
    ManifestFile(path, Path("backups")).save(file.read().favourites, None, accept)
    assert [(item.name, item.written) for item in load_manifest(path).items] == [
        ("a", {"size": 8}),
        ("a-2", {"size": 4, "title": "Here"}),
    ]


def test_an_upload_and_a_manifests_file_of_one_name_stay_apart():
    Path("m").mkdir()
    Path("m/inks.txt").write_text("red, green, blue")
    Path("other.txt").write_text("red, green, blue")
    with Studio(".", "m/g.toml") as studio:
        name = studio.upload("palette", "inks.txt", b"navy, gold, teal")["name"]
        studio.edit("keep", figure={"size": "4", "palette": name})
        Path("m/g.toml").write_text('[[item]]\nsize = 4\npalette = "inks.txt"\n')
        for _ in ("unsaved", "saved"):
            facts = [studio.preview(figure) for figure in studio.list_favourites()]
            assert [each["inEffect"]["palette"][0] for each in facts] == ["#ff0000", "#000080"]
            studio.save()
        assert "not among" in studio.preview({"palette": "../other.txt"})["error"]
    assert Path("m/g-files/inks.txt").read_text() == "navy, gold, teal"


def test_two_studios_on_one_folder_lose_no_change():
    with Studio(".") as first, Studio(".") as second:

        def keep(seed):
            studio = (first, second)[seed % 2]
            studio.edit("keep", figure={"size": "2", "seed": seed})
            return studio.save() if seed % 10 == 0 else {}

        with ThreadPoolExecutor(4) as threads:
            assert not [answer for answer in threads.map(keep, range(40)) if "error" in answer]
        assert sorted(int(each["seed"]) for each in first.list_favourites()) == list(range(40))


def test_a_favourite_is_saved_under_its_name_if_a_gallery_can_make_it():
    text = "item = [{size = 2}]\n"
    (manifest := Path("m.toml")).write_text(text)
    with Studio(".", manifest) as studio:
        (old, new) = studio.edit("keep", figure={"size": "2^14"})["favourites"]
        assert studio.save()["error"].startswith("figure: 16384 x 16384 cells are past the limit")
        studio.edit("revert")
        _, new = studio.edit("keep", figure={"animate": "zoom"})["favourites"]
        for each, name in ((old, "Été 1"), (new, "Index")):
            studio.edit("rename", key=each["key"], name=name)
        assert "txt cannot show" in studio.save(["txt"])["error"]
        assert manifest.read_text() == text and not list(Path().glob(".*"))
        assert not studio.save(["png"])["unsaved"]
        manifest.write_text(
            (saved := manifest.read_text()).replace("size = 2", "size = 2, gap = 9")
        )
        assert "item 1: gap" in studio.save()["error"]
        manifest.write_text(saved)
    assert [item.name for item in load_manifest(manifest).items] == ["ete-1", "figure-index"]


def test_items_that_the_page_cannot_show_stay_as_they_are():
    Path("people.csv").write_text("who\nAda\n")
    text = (
        '[defaults]\nsection = "All"\n\n[[item]]\nsize = 2\ndata = "people.csv"\nname = "{who}"\n'
    )
    manifest = ManifestFile(path := write_by_hand(text), Path("backups"))
    assert (manifest.content.favourites, manifest.content.sheets) == ({}, 1)
    manifest.save({"new": Favourite({"size": "4"})}, None, accept)
    assert path.read_text() == text + '\n[[item]]\nname = "figure"\nsize = 4\n'


def test_a_faulty_manifest_stops_the_studio_only_if_it_was_named():
    Path("favourites.toml").write_text("colour = 'blue'")
    assert cli("studio", "favourites.toml", "--no-browser", "--folder", "home").exit_code == 2
    with Studio(".") as studio:
        assert "unknown key" in studio.edit("keep", figure={"size": "4"})["fault"]
        assert "unknown key" in studio.save()["error"]
    assert Path("favourites.toml").read_text() == "colour = 'blue'"


def test_the_shared_work_of_version_1_goes_to_the_first_folder():
    shutil.copytree(STORED / "1" / "studio", "home")
    with Studio(".") as studio:
        work = studio.ask("work")
        assert work["figure"] == {"size": "8", "palette": "inks.txt"} and work["canRedo"]
        assert studio.list_favourites() == [{"size": "4", "labels": True}]
        assert studio.preview(work["figure"])["inEffect"]["palette"][0] == "#102a43"
    assert open_work(None).read().favourites
    assert not Path("home/work.json").exists() and Path("home/work.json.bak").exists()


def place_work(manifest, text):
    Path("home").mkdir()
    Path(f"home/work-{digest(bytes(manifest.resolve()))}.json").write_text(text)


def test_a_manifests_work_of_version_1_opens():
    path = write_by_hand('[[item]]\nimage = "photos/cat.jpg"')
    stored = json.loads((STORED / "1" / "studio" / "work.json").read_text())
    saved = {"figure": {"image": "photos/cat.jpg"}, "name": "cat", "formats": [], "saved": True}
    stored["favourites"].insert(0, saved)
    place_work(path, json.dumps(stored | {"manifest_files": {"inks.txt": "inks.txt"}}))
    work = open_work(path).read()
    assert work.figure == {"size": "8", "palette": "./inks.txt"} and "./inks.txt" in work.files
    assert list_figures(work) == [saved["figure"], {"size": "4", "labels": True}]


def test_the_work_of_version_2_opens():
    path = Path(shutil.copy(STORED / "2" / "studio" / "favourites.toml", "."))
    place_work(path, (STORED / "2" / "studio" / "work.json").read_text())
    work = open_work(path).read()
    assert [how for _, how in work.list_unsaved()] == ["changed", "removed", "new"]
    assert list_figures(work) == [{"size": "4", "title": "New"}, {"size": "16"}]
    work.undo()
    work.undo()
    assert list_figures(work) == [{"size": "4"}, {"size": "8"}, {"size": "16"}]
