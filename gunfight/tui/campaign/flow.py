"""Which screen a run is at. Each takes the place of the last, so that Esc always leads out of the run."""

from functools import partial

from textual.screen import Screen

from gunfight.campaign.saving import SavedRun
from gunfight.tui.campaign.ending import EndingScreen
from gunfight.tui.campaign.job import JobScreen
from gunfight.tui.campaign.stop import StopScreen


def screen_for(saved: SavedRun) -> Screen[None]:
    following = partial(screen_for, saved)
    if saved.match:
        return JobScreen(saved, saved.match, following)
    return EndingScreen(saved) if saved.is_over else StopScreen(saved, following)
