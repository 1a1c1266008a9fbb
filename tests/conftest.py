from itertools import count

import pytest
from hypothesis import HealthCheck, Phase, settings

from gunfight.data.garbage import collect_seldom

collect_seldom()  # As the game does.

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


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
