"""Install gunfight into .venv, beside this file, and run it. Needs only Python 3.11 or later.

python3 run.py [ARGUMENTS]   the gunfight command
python3 run.py --test        every check, and the tests
python3 run.py --bench       every figure for speed and memory
"""

import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TOOLS = ROOT / ".venv" / ("Scripts" if sys.platform == "win32" else "bin")
CHECKS = [
    "ruff check",
    "ruff format --check",
    "mypy",
    "lint-imports",
    "python -m compileall -q gunfight",  # The tests start many processes, which may be set to keep no bytecode.
    "pytest -q -n 4 --dist worksteal",
]


def install(extras: str) -> None:
    """Install the project with these extras, unless its requirements are as they were the last time."""
    stamp, wanted = ROOT / ".venv" / f"installed{extras}", (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing into .venv ...", file=sys.stderr, flush=True)
    if not TOOLS.exists():
        venv.create(ROOT / ".venv", with_pip=True)
    pip = [str(TOOLS / "python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "--editable", f".{extras}"], cwd=ROOT, stdout=sys.stderr, check=True)
    stamp.write_bytes(wanted)


def main() -> None:
    if sys.argv[1:2] == ["--bench"]:
        install("[bench]")
        subprocess.run([TOOLS / "python", ROOT / "benchmarks" / "speed", *sys.argv[2:]], check=True)
        return
    if sys.argv[1:] != ["--test"]:
        install("")
        subprocess.run([TOOLS / "gunfight", *sys.argv[1:]], check=True)
        return
    install("[test]")
    for check in CHECKS:
        print(f"$ {check}", flush=True)
        tool, *arguments = check.split()
        subprocess.run([TOOLS / tool, *arguments], cwd=ROOT, check=True)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as failure:
        sys.exit(failure.returncode)
    except KeyboardInterrupt:
        sys.exit(130)
