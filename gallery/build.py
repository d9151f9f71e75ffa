"""Rebuilds the showcase: python gallery/build.py [FOLDER]"""

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
target = Path(sys.argv[1]) if len(sys.argv) > 1 else HERE

for arguments, status in (
    (["gallery", HERE / "showcase.toml", "-o", target, "--prune"], 0),
    (["themes", "-o", target / "themes.png"], 0),
    (["check", HERE / "typo.txt", "--cell", "56", "-o", target / "faults.png"], 1),
):
    if subprocess.run([sys.executable, "-m", "tilerender", *arguments]).returncode != status:
        sys.exit(f"tilerender {arguments[0]} failed")
