"""The house-rules files that docs/cookbook.md prints. Each is named by the comment on its first line."""

import re
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs" / "cookbook.md").read_text("utf-8")
BLOCKS = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)
RECIPES = {block.splitlines()[0].removeprefix("# ").removesuffix(".toml"): block for block in BLOCKS}


def pasted(name, folder):
    """Save a recipe as a reader would, and return the file's path."""
    path = folder / f"{name}.toml"
    path.write_text(RECIPES[name], "utf-8")
    return str(path)
