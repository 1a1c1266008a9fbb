"""A package that pyproject.toml leaves out works in a checkout, and is missing once the game is installed."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_every_package_is_listed_and_every_one_listed_exists():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    folders = {file.parent for pattern in ("*.py", "*.toml", "*.tcss") for file in (ROOT / "gunfight").rglob(pattern)}
    packages = {".".join(folder.relative_to(ROOT).parts) for folder in folders}
    assert sorted(listed) == sorted({*packages, "gunfight.maps", "gunfight.scenarios"})
