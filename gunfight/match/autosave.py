"""Keeping the fight in progress. Each has a file of its own, so starting another destroys nothing."""

from pathlib import Path

from gunfight.data.errors import Mistake
from gunfight.files.disk.naming import dated_path, newest_first
from gunfight.files.saves.format import read_save, write_save
from gunfight.match.match import Match
from gunfight.match.rematch import next_bout
from gunfight.match.results import record_result


class Autosave:
    def __init__(self, replaces: Path | None = None) -> None:
        """A resumed fight moves to a new file, in case another copy of the game is still writing the old one."""
        self.path: Path | None = None
        self.replay: Path | None = None
        self.trouble = ""
        """Why the last attempt failed, if it did. Play goes on either way."""
        self._replaces = replaces

    @property
    def holds_a_fight(self) -> bool:
        return any(path and path.exists() for path in (self.path, self._replaces))

    def keep(self, match: Match) -> None:
        """Save the fight: as an autosave while it goes on, and as a replay once it is over.

        Between the bouts of a series, the autosave is of the next one, which holds the score.
        """
        unfinished = next_bout(match) if match.ending else match
        try:
            if match.ending:
                self.replay = target = self.replay or dated_path("replays", match.saved.title)
                write_save(target, match.saved)
            else:
                self.replay = None  # A referee may have rewound a finished fight, and that ending is kept.
            if unfinished:
                self.path = target = self.path or dated_path("autosaves", match.saved.title)
                write_save(target, unfinished.saved)
            for old in self._replaces, self.path:
                if old and old != target:
                    old.unlink(missing_ok=True)
            self._replaces, self.trouble = None, ""
            record_result(match)
        except OSError as error:
            self.trouble = f"The fight could not be saved in {target.parent}: {error.strerror}."


def resumed(path: Path) -> tuple[Match, Autosave]:
    """Open a save to play on. An autosave is replaced as play goes on, and a named save is left as it is."""
    return Match(read_save(path)), Autosave(path if path.parent.name == "autosaves" else None)


def last_unfinished() -> tuple[Match, Autosave]:
    if not (saves := newest_first("autosaves")):
        raise Mistake(
            "there is no unfinished fight to resume; start one with 'gunfight play'. "
            "A campaign keeps its own fights, and 'gunfight campaign' goes on with it"
        )
    return resumed(saves[0])
