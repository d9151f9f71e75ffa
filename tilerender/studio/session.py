"""Gathers what one run of the studio works with."""

from functools import partial
from pathlib import Path

from ..adapters.recipe import digest
from ..output.destinations import explain_errors
from .library import Library
from .manifests import ManifestFile
from .starts import STARTS, provide_sample_picture
from .thumbnails import Thumbnails
from .work import WorkFile
from .workers import Pool, Worker

_USUAL_MANIFEST = Path("favourites.toml")


class Studio:
    """Each manifest has work of its own in the `folder`. The uploads there are shared."""

    def __init__(self, folder: Path, manifest: Path | None) -> None:
        self.manifest = ManifestFile(manifest or _USUAL_MANIFEST, is_named=manifest is not None)
        uploads = folder.absolute() / "files"
        with explain_errors(folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            uploads.mkdir(exist_ok=True)
        provide_sample_picture(uploads)
        name = f"work-{digest(bytes(manifest.resolve()))}" if manifest else "work"
        self.work = WorkFile(folder / f"{name}.json", STARTS["Poster"])
        with self.work.edit() as work:
            self.manifest.open_into(work)
        self.library = Library(uploads, work.manifest_files)

        # The second worker for previews is ready to take over when a slow one is ended.
        self.previews = Pool(2, partial(Worker, uploads))
        self.thumbnails = Thumbnails(Pool(2, partial(Worker, uploads, is_urgent=False)), uploads)
