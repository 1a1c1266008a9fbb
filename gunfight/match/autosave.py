"""Keeping the fight in progress. Each has a file of its own, so starting another destroys nothing."""

from datetime import datetime
from pathlib import Path
from secrets import token_hex

from gunfight.data.errors import Mistake
from gunfight.files.saves import read_save, saves_folder, write_save
from gunfight.match.match import Match


class Autosave:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path or saves_folder() / f"auto-{datetime.now():%Y%m%d-%H%M%S}-{token_hex(3)}.json"
        self.trouble = ""
        """Why the last attempt failed, if it did. Play goes on either way."""

    def keep(self, match: Match) -> None:
        """A finished fight has nothing left to resume, so its file goes."""
        try:
            if match.ending:
                self.path.unlink(missing_ok=True)
            else:
                write_save(self.path, match.saved)
            self.trouble = ""
        except OSError as error:
            self.trouble = f"The fight could not be saved in {self.path.parent}: {error.strerror}."


def last_unfinished() -> tuple[Match, Autosave]:
    saves = sorted(saves_folder().glob("auto-*.json"), key=lambda path: (path.stat().st_mtime_ns, path.name))
    if not saves:
        raise Mistake("there is no unfinished fight to resume; start one with 'gunfight play'")
    return Match(read_save(saves[-1])), Autosave(saves[-1])
