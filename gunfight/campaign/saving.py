"""Keeping a run. One file holds the run and its fight, and is replaced whole, so no moment is ever half saved."""

import json
from pathlib import Path
from zlib import crc32

from gunfight.campaign.aftermath import settle
from gunfight.campaign.content import Campaign
from gunfight.campaign.jobs import Offer, offers, setting_out, start_job
from gunfight.campaign.run import Run
from gunfight.campaign.squad import is_over, new_run
from gunfight.data.errors import FileMistake
from gunfight.data.schema import expect_keys, unpack
from gunfight.data.tables import Table
from gunfight.files.disk.folders import user_folder
from gunfight.files.disk.naming import dated_path
from gunfight.files.disk.writing import write_atomically
from gunfight.files.saves import migrations
from gunfight.files.saves.format import as_json, packed_fight, packed_rules, unpacked_fight, unpacked_rules, write_save
from gunfight.match.autosave import Autosave
from gunfight.match.match import Match

FORMAT = 1
_KEYS = "campaign", "rules", "between", "run", "job", "fight", "fight_format"
_HEAD = 40
"""The bytes at the start of a file that hold its checksum."""


class SavedRun(Autosave):
    """A run with its file. During a job, the battle screen uses it as the fight's autosave."""

    def __init__(self, campaign: Campaign, run: Run, path: Path) -> None:
        super().__init__()
        self.campaign, self.run, self.file = campaign, run, path
        self.job: Offer | None = None
        self.match: Match | None = None
        self._head = b""

    @classmethod
    def begin(cls, campaign: Campaign, seed: int, enemy: str) -> "SavedRun":
        """Each run has a file of its own, so beginning another loses nothing."""
        saved = cls(campaign, new_run(campaign, seed, enemy), dated_path("runs", campaign.name))
        saved._write()
        return saved

    @classmethod
    def read(cls, path: Path, *, with_fight: bool = True) -> "SavedRun":
        """Without its fight, it is quick to read, and is only for looking at."""

        def refused(problem: str) -> FileMistake:
            return FileMistake(str(path), [("", problem)])

        try:
            document = json.loads(data := path.read_bytes())
            if document["format"] > FORMAT or document["campaign"]["fight_format"] > migrations.FORMAT:
                raise refused("was saved by a newer gunfight; upgrade to open it")
            expect_keys("the file", document, ("format", "checksum", "campaign"))
            if document["checksum"] != crc32(as_json(document["campaign"]).encode()):
                raise ValueError("its checksum is wrong")
            saved = cls._unpacked(document["campaign"], path, with_fight)
        except OSError as error:
            raise refused(f"cannot be read: {error.strerror}") from error
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            cause = f" ({error})" if type(error) is ValueError else ""
            raise refused(f"is damaged, or is not a saved run{cause}. It has been left as it is") from error
        saved._head = data[:_HEAD]
        return saved

    @classmethod
    def _unpacked(cls, body: Table, path: Path, with_fight: bool) -> "SavedRun":
        expect_keys("campaign", body, _KEYS)
        if not isinstance(run := unpack(body["run"]), Run):
            raise ValueError("it holds no run")
        spec = unpacked_rules(migrations.migrated_rules(body["rules"], body["fight_format"]))
        saved = cls(Campaign(body["campaign"], spec, body["between"]), run, path)
        if body["fight"] and with_fight:
            saved.job = offers(saved.campaign, run)[body["job"]]
            saved.match = Match(unpacked_fight(migrations.migrated(body["fight"], body["fight_format"]), path))
        return saved

    @property
    def is_over(self) -> bool:
        return is_over(self.campaign, self.run)

    def change(self, run: Run) -> None:
        """Between fights: a deal, or a promotion."""
        self.run = run
        self._write()

    def take(self, job: Offer) -> None:
        run = setting_out(self.campaign, self.run)
        if run.squad:
            self.match, self.job = start_job(self.campaign, run, job), job
        self.change(run)

    def keep(self, match: Match) -> None:
        """The write that records a fight's end is the one that pays for it, and that drops the fight."""
        if match is not self.match or self.job is None:
            return
        trouble = ""
        if match.ending:
            trouble = self._write_the_replay(match)
            self.run, self.match, self.job = settle(self.campaign, self.run, self.job, match), None, None
        self._write()
        self.trouble = self.trouble or trouble

    def _write_the_replay(self, match: Match) -> str:
        """Its name is the run's and the stop's, so a last command that is played again leaves no second one."""
        path = user_folder() / "replays" / f"{self.file.stem}-job-{self.run.stop + 1}.json"
        try:
            write_save(path, match.saved)
        except OSError as error:
            return f"The replay could not be saved in {path.parent}: {error.strerror}."
        return ""

    def _write(self) -> None:
        body = {
            "campaign": self.campaign.table,
            "rules": packed_rules(self.campaign.spec),
            "between": self.campaign.between_table,
            "run": self.run,
            "job": self.job.number if self.job else None,
            "fight": packed_fight(self.match.saved) if self.match else None,
            "fight_format": migrations.FORMAT,
        }
        packed = as_json(body)
        text = f'{{"format":{FORMAT},"checksum":{crc32(packed.encode())},"campaign":{packed}}}'
        try:
            if self._was_written_by_another():
                self.file = dated_path("runs", self.campaign.name)
            write_atomically(self.file, text)
            self._head, self.trouble = text.encode()[:_HEAD], ""
        except OSError as error:
            self.trouble = f"The run could not be saved in {self.file.parent}: {error.strerror}."

    def _was_written_by_another(self) -> bool:
        """If a second copy of the game has played this run on, the two part, and neither is written over."""
        if not self.file.exists():
            return False
        with self.file.open("rb") as file:
            return file.read(_HEAD) != self._head
