"""A studio that runs as users start it, and a plain client for it."""

import http.client
import io
import json
import os
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import parse_qs, urlencode, urlsplit

import numpy as np
from PIL import Image

ROOT = Path(__file__).parent.parent
AS_MODULE = sys.executable, "-m", "tilerender"
SLOW = {"size": "32768", "colouring": "spread"}  # Its preview would take minutes.


def photograph(seed=0):
    small = np.random.default_rng(seed).integers(0, 255, (6, 8, 3), dtype="u1")
    Image.fromarray(small).resize((160, 120)).save(stream := io.BytesIO(), "JPEG")
    return stream.getvalue()


class Studio:
    def __init__(self, folder, *arguments, env=None, opens=None, program=AS_MODULE):
        command = [*program, "studio", "--folder", "home"]
        command += [] if opens else ["--no-browser"]
        self.folder = Path(folder).absolute()
        self.temporary = TemporaryDirectory()  # A path in the test's own is too long for a socket.
        env = dict(env or {})  # It is this checkout that runs, whichever one is installed.
        env["PYTHONPATH"] = os.pathsep.join(filter(None, (env.get("PYTHONPATH"), str(ROOT))))
        self.process = subprocess.Popen(
            [*command, *map(str, arguments)],
            cwd=folder,
            env=os.environ | {"BROWSER": str(opens), "TMPDIR": self.temporary.name} | env,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.address = self.process.stdout.readline().strip()
        assert self.address, self.process.stderr.read()
        parts = urlsplit(self.address)
        self.port, self.token = parts.port, parse_qs(parts.query)["token"][0]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.temporary:
            self.stop()

    def stop(self):
        """Its pipes close only when every worker has ended too."""
        if self.process.returncode is None:
            self.process.terminate()
            assert "Traceback" not in self.process.communicate(timeout=30)[1]

    def list_temporary(self, pattern):
        return list(Path(self.temporary.name).glob(pattern))

    def connect(self, path, body=None, headers=None, **query):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=100)
        query = {name: v for name, v in ({"token": self.token} | query).items() if v is not None}
        if body is not None and not isinstance(body, bytes):
            body, headers = json.dumps(body), {"Content-Type": "application/json"} | (headers or {})
        method = "GET" if body is None else "POST"
        connection.request(method, f"/{path}?{urlencode(query)}", body, headers or {})
        return connection

    def request(self, path, body=None, headers=None, **query):
        with closing(self.connect(path, body, headers, **query)) as connection:
            response = connection.getresponse()
            response.data = response.read()
            return response

    def ask(self, path, body=None, **query):
        return json.loads(self.request(path, body, **query).data)

    def edit(self, action, **fields):
        return self.ask("work", {"action": action, **fields})

    def list_favourites(self):
        return [each["figure"] for each in self.ask("work")["favourites"]]

    def edit_favourite(self, action, place):
        return self.edit(action, key=self.ask("work")["favourites"][place]["key"])

    def save(self, formats=None):
        return self.ask("manifest", {"formats": formats})

    def upload(self, option, name, data):
        return self.ask("upload", data, option=option, name=name)

    def run(self, job, figure, **fields):
        """Returns the job's facts, with its file under "data"."""
        rest, line = self.request(job, {"figure": figure, **fields}).data, {"progress": 0}
        while "progress" in line:
            text, _, rest = rest.partition(b"\n")
            line = json.loads(text)
        return line | {"data": rest}

    def preview(self, figure, width=300, height=300):
        return self.run("preview", figure, width=width, height=height)

    def list_workers(self):
        return list_descendants(self.process.pid)


def list_descendants(pid):
    found = set()
    for file in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):  # It has just ended.
            for child in file.read_text().split():
                found |= {child, *list_descendants(child)}
    return found
