"""Random keys, pastes, clicks and resizes, from each of the screens."""

import asyncio
import random

from campaigning import begun, first_with, road
from playing import deployed, watched
from screens import playing
from textual.command import CommandPalette
from textual.events import Key, MouseDown, MouseMove, MouseScrollDown, MouseScrollUp, MouseUp, Paste

from gunfight.campaign.jobs import offers
from gunfight.campaign.run import Gun
from gunfight.campaign.saving import SavedRun
from gunfight.data.record import replace
from gunfight.files.content.house_rules import builtin_rules, load_rules
from gunfight.files.content.skirmish import squad
from gunfight.files.disk.folders import named_files
from gunfight.files.editing.draft import Draft
from gunfight.files.editing.kit import Kit
from gunfight.match.autosave import Autosave
from gunfight.match.match import HUMAN, Match
from gunfight.tui.battle.coach import Coach
from gunfight.tui.battle.replay_screen import ReplayScreen
from gunfight.tui.battle.screen import BattleScreen
from gunfight.tui.campaign.flow import screen_for
from gunfight.tui.campaign.market import MarketScreen
from gunfight.tui.campaign.runs import RunsForm
from gunfight.tui.editor.goals_form import GoalsForm
from gunfight.tui.editor.screen import Editor
from gunfight.tui.lab.batch_form import BatchForm
from gunfight.tui.lab.house_rules import HouseRulesForm
from gunfight.tui.lab.range_form import RangeForm
from gunfight.tui.menus.duel import DuelForm
from gunfight.tui.menus.kit import KitScreen
from gunfight.tui.menus.main import Menu
from gunfight.tui.menus.shelf import SavedFights
from gunfight.tui.menus.skirmish import SkirmishForm
from gunfight.tui.parts.dialog import Dialog

MOVES = ["up", "down", "left", "right", "enter", "tab", "space"]
OTHERS = ["escape", "backspace", "delete", "home", "end", "pageup", "pagedown", "shift+tab", "shift+left", "shift+down"]
KEYS = [*MOVES * 6, *OTHERS, *"abcdefghijklmnoprstuvwxyz1234567890DEHKLMRSUP!?+-[]:=/é"]
HASTY = [*"deEEoui", "enter", "tab", "escape", "space", "right"]
PASTES = (
    "two\r\nlines\n",
    "十字路口 " * 9,
    "[b]x[/",
    "[/]",
    "\x1b[31m\t\x00",
    "9" * 5000,
    "3 5 6",
    "aim.bonus=1,2",
    "-1",
    "",
)
SIZES = (1, 1), (30, 8), (80, 24), (80, 24), (80, 24), (120, 36), (200, 60)

PATIENCE = 12
"""Inputs, after which a page is soon left. One that takes every key as text would otherwise hold on to them."""


def any_fight(chance):
    return deployed(chance.choice(list(named_files("scenarios"))), chance.choice(builtin_rules()))


def replay(chance):
    match = watched("crossroads", chance.choice(builtin_rules()), chance.randrange(1000), "rookie", "greedy")
    match.play_out()
    return ReplayScreen(match.saved)


def dice_by_hand(chance):
    """With the cursor on an enemy, so that there is soon something to roll."""
    scenario = deployed(chance.choice(["teahouse", "market-day", "the-ford"]), chance.choice(builtin_rules()))
    battle = BattleScreen(Match.refereed(scenario, chance.randrange(1000)))
    battle.orders.by_hand = True
    battle.client.selection.next_target()
    return battle


def lesson(chance):
    coach = Coach()
    for _ in range(chance.randrange(4)):
        coach = coach.next() or coach
    return BattleScreen(coach.lesson.start(), coach=coach)


def kits(chance):
    rules = (spec := load_rules(chance.choice([*builtin_rules(), "dice-pool"]))).build()
    return KitScreen({name: [Kit(table, spec, rules) for table in squad(0, 2)] for name in ("Blue", "Red")})


def shelf(chance):
    for seed in range(3):
        Autosave().keep(Match.start(deployed("high-noon"), seed))
    return SavedFights()


def on_the_road(chance, stops=7):
    """A run with a little of everything to see to."""
    rules, stop = chance.choice(builtin_rules()), chance.randrange(stops)
    saved = SavedRun.begin(road(rules), 0, "idle")
    run = begun(rules, chance.randrange(1000), stop, money=900, spares=(Gun("rifle"),), enemy="rookie")
    saved.change(first_with(replace(run, promotions=stop % 3), wounds=2, traits=("tough",)))
    return saved


def campaign(chance):
    """The list of runs, a stop or an ending, the market, or a job."""
    match chance.randrange(4):
        case 0:
            on_the_road(chance, stops=8)
            return RunsForm()
        case 1:
            return screen_for(on_the_road(chance, stops=8))
        case 2:
            return MarketScreen(on_the_road(chance))
    saved = on_the_road(chance)
    saved.take(chance.choice(offers(saved.campaign, saved.run)))
    return screen_for(saved)


STARTS = {
    "menu": lambda chance: Menu(),
    "solo": lambda chance: BattleScreen(Match.start(any_fight(chance), chance.randrange(1000))),
    "watching": lambda chance: BattleScreen(Match.start(any_fight(chance), chance.randrange(1000), watch=True)),
    "hot-seat": lambda chance: BattleScreen(Match.seated(any_fight(chance), chance.randrange(1000), [HUMAN] * 2)),
    "referee": lambda chance: BattleScreen(Match.refereed(any_fight(chance), chance.randrange(1000))),
    "dice": dice_by_hand,
    "replay": replay,
    "lesson": lesson,
    "editor": lambda chance: Editor(chance.choice([Draft(), Draft.named("the-witness"), Draft.named("bunker")])),
    "range": lambda chance: RangeForm(),
    "batch": lambda chance: BatchForm(),
    "house rules": lambda chance: HouseRulesForm(),
    "skirmish": lambda chance: SkirmishForm(),
    "duel": lambda chance: DuelForm(),
    "kit": kits,
    "goals": lambda chance: GoalsForm(Draft.named(chance.choice(["the-witness", "bunker", "teahouse"]))),
    "shelf": shelf,
    "campaign": campaign,
}


async def fumble(start, seed, most):
    """Returns the name of the screen that took each input. It stops early only if one of them quits the game."""
    chance, screens = random.Random(f"{start} {seed}"), []
    async with playing(animation=not seed % 3, ascii_only=not seed % 5) as player:
        app, pilot = player.app, player.pilot

        def anywhere():
            return chance.randrange(app.size.width), chance.randrange(app.size.height)

        async def mouse(*kinds, at=None, button=1, shift=False):
            """As a terminal sends them. Pilot's own clicks fail on a screen that has yet to be laid out."""
            for kind in kinds:
                app.post_message(kind(None, *(at or anywhere()), 0, 0, button, shift, False, False))
                await pilot.pause()

        await app.push_screen(STARTS[start](chance))
        while len(screens) < most and not app._exit:
            screens.append(type(app.screen).__name__)
            luck = chance.random()
            lingers = isinstance(app.screen, Dialog | CommandPalette) and screens[-PATIENCE:] == screens[-1:] * PATIENCE
            if lingers and luck < 0.5:
                await pilot.press("escape")
            elif luck < 0.03:
                await pilot.resize_terminal(*chance.choice(SIZES))
            elif luck < 0.12:
                await mouse(MouseDown, MouseUp, at=anywhere())
            elif luck < 0.13:
                await mouse(MouseDown, MouseUp, MouseDown, MouseUp, at=anywhere())
            elif luck < 0.15:
                await mouse(MouseDown, MouseMove, MouseUp)
            elif luck < 0.17:
                await mouse(chance.choice([MouseScrollUp, MouseScrollDown]), button=0, shift=chance.random() < 0.5)
            elif luck < 0.22:
                app.post_message(Paste(chance.choice(PASTES)))
                await pilot.pause()
            elif luck < 0.35:
                # Pilot waits for the screen to settle after each key, and a quick player does not.
                key = chance.choice(HASTY)
                app.post_message(Key(key, key if len(key) == 1 else None))
                await asyncio.sleep(chance.choice([0, 0.005, 0.05]))
            else:
                await pilot.press(chance.choice(KEYS))
    assert app.return_code in (None, 0)
    return screens
