from itertools import count

import pytest

from gunfight.data.garbage import collect_seldom

collect_seldom()  # As the game does.


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real user's folder."""
    monkeypatch.setenv("GUNFIGHT_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("NO_COLOR", raising=False)
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def seeded_menus(monkeypatch):
    seeds = count(1)
    monkeypatch.setattr("gunfight.match.rematch.randbelow", lambda limit: next(seeds))


@pytest.fixture(autouse=True)
def no_waiting_after_a_surprise(monkeypatch):
    monkeypatch.setattr("gunfight.tui.battle.pace.REFLEX_SECONDS", 0)
