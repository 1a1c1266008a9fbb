"""Which fight is resumed, and what a failed save leaves behind."""

import json
import os

import pytest
from playing import deployed

from gunfight.data.errors import Mistake
from gunfight.engine.state.commands import EndTurn
from gunfight.files.saves.format import read_save
from gunfight.match.autosave import Autosave, last_unfinished
from gunfight.match.match import Match


class TestAutosave:
    def kept(self, seed=0):
        match, autosave = Match.start(deployed("crossroads"), seed), Autosave()
        match.play_out()
        autosave.keep(match)
        return match, autosave

    def test_resume_takes_the_latest_fight_and_leaves_the_other(self):
        _, first = self.kept(1)
        os.utime(first.path, (1, 1))
        self.kept(2)
        assert last_unfinished()[0].saved.seed == 2
        assert read_save(first.path).seed == 1

    def test_a_crash_while_writing_leaves_the_last_save_whole(self, monkeypatch):
        match, autosave = self.kept()
        before = autosave.path.read_bytes()
        match.play(EndTurn(match.view(0).ready[0]))

        def full_disk(descriptor):
            raise OSError(28, "No space left on device")

        monkeypatch.setattr(os, "fsync", full_disk)
        autosave.keep(match)
        assert "No space left" in autosave.trouble
        assert [path.read_bytes() for path in autosave.path.parent.iterdir()] == [before]

    @pytest.mark.parametrize(("change", "said"), [({"format": 99}, "newer gunfight"), ({"checksum": 3}, "is damaged")])
    def test_a_save_that_cannot_be_opened_is_left_as_it_is(self, change, said):
        _, autosave = self.kept()
        autosave.path.write_text(text := json.dumps(json.loads(autosave.path.read_text()) | change))
        with pytest.raises(Mistake, match=said):
            last_unfinished()
        assert autosave.path.read_text() == text
