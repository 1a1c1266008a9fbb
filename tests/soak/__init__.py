"""Long random runs, to shake out faults. The tests keep a short one of each."""

import sys
from pathlib import Path

# `python -m soak` runs without pytest, which is what otherwise finds the helper modules.
sys.path.append(str(Path(__file__).parents[1] / "support"))
