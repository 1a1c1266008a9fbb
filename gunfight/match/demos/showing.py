"""Where a demonstration has got to."""

from gunfight.engine.state.commands import Illegal
from gunfight.match.demos.script import Demo, Scene
from gunfight.match.demos.staging import Slide, Staging
from gunfight.match.match import Match


class Showing:
    def __init__(self, demo: Demo) -> None:
        self.demo = demo
        self.open_scene(0)

    @property
    def scene(self) -> Scene:
        return self.demo.scene[self.number]

    @property
    def slide(self) -> Slide:
        return self.slides[self.at]

    @property
    def ends_the_scene(self) -> bool:
        return self.at == len(self.slides) - 1

    @property
    def is_over(self) -> bool:
        return self.ends_the_scene and self.number == len(self.demo.scene) - 1

    def open_scene(self, number: int) -> None:
        self.number, self.at = number, 0
        self.slides = Staging(self.demo.rules, self.scene).slides

    def go_on(self) -> None:
        if self.is_over:
            raise Illegal("That was the last scene.")
        if self.ends_the_scene:
            self.open_scene(self.number + 1)
        else:
            self.at += 1

    def go_back(self) -> None:
        if self.at:
            self.at -= 1
        elif self.number:
            self.open_scene(self.number - 1)
            self.at = len(self.slides) - 1
        else:
            raise Illegal("This is the first scene.")

    def take_over(self, seed: int) -> Match:
        """A refereed fight from just this position. It is staged afresh, so the demonstration stays as it is."""
        return Staging(self.demo.rules, self.scene).hand_over(self.slide, seed)
