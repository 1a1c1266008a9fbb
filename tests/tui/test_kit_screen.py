from screens import playing

from gunfight.engine.state.components import Arms, Identity, Position
from gunfight.engine.state.world import Opening
from gunfight.files.editing.draft import Draft
from gunfight.tui.editor.screen import Editor


async def test_each_kind_of_option_is_chosen_by_key_or_by_mouse_and_reaches_the_skirmish():
    async with playing() as player:
        await player.choose("Quick skirmish")
        await player.set("Rules", "d20")
        await player.set("Opening", "surprise")
        await player.choose("Edit kits")
        await player.press("n", "enter", "x", "x", "enter")
        await player.paste("47")
        await player.press("enter", "down", "5", "down", "enter", *"sil")
        assert "It gets past damage reduction" in await player.text()
        await player.press("enter", "down", "space", "right", "right", "enter")
        await player.click_on("none")
        await player.click_on("[ ] off")
        await player.press("escape")
        await player.click_on("Stats")
        await player.set("Class", "rogue")
        await player.go_to("HP")
        await player.press("0")
        assert "from 1 to 10,000" in await player.text()
        await player.press("left", "5")
        assert "Bram  50 hp" in await player.text()
        await player.press("escape")
        await player.choose("Start")
        world = player.match.saved.fight.world
        bram = next(fighter for fighter, who in world.all(Identity) if who.name == "Bram")
        (gun, _), sheet = world.get(bram, Arms).weapons, world.get(bram, player.match.saved.fight.rules.sheet_type)
    assert (gun.name, gun.spare, gun.ammo, gun.fittings) == ("ak-47", 150, "silver", ("scope",))
    assert (gun.other_ammo, sheet.hp, sheet.sneak_dice) == ((("ball", 60),), 50, 2)
    assert world.setup.opening is Opening.SURPRISE


async def test_the_editor_offers_the_stats_that_house_rules_declare_and_the_opening():
    draft = Draft()
    draft.place(0, (13, 9))
    draft.change({"rules": "dice-pool"})
    async with playing() as player:
        await player.app.push_screen(Editor(draft))
        await player.press("e", "right")
        await player.go_to("Down")
        await player.press("space", "]")
        await player.go_to("Cool")
        assert "1 + level / 2" in await player.text()
        await player.press("6", "escape", "l", "2", "g")
        await player.set("Opening", "surprise")
        await player.press("escape", "P")
        world = player.match.saved.fight.world
        ada = world.all(Identity)[0][0]
        assert ("cool", 6) in world.get(ada, player.match.saved.fight.rules.sheet_type).attributes.given
        assert (world.get(ada, Position).down, world.setup.opening) == (True, Opening.SURPRISE)
