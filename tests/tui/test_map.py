"""The map: its zooms, the mouse, and what it shows of cover, of fighters and of what the enemy has done."""

import random

import pytest
from arena import armed, deployment
from playing import deployed
from rich.cells import cell_len
from screens import playing

from gunfight.engine.state.commands import Act, Attack, EndTurn, Move
from gunfight.engine.state.components import Initiative
from gunfight.grid.board import board_of
from gunfight.grid.field_of_view import field_of_view
from gunfight.grid.terrain import TERRAIN, Cover
from gunfight.match.match import HUMAN, Match
from gunfight.tui.battle.client import Client
from gunfight.tui.battle.field.marks import layers_for
from gunfight.tui.battle.field.shelter import shelter_from
from gunfight.tui.battle.field.side_card import side_card
from gunfight.tui.battle.pages.legend import legend_rows
from gunfight.tui.parts.ascii_filter import in_ascii
from gunfight.tui.parts.card import Card, Need
from gunfight.tui.parts.sprites import ZOOMS, drawn
from gunfight.tui.parts.terrain import terrain_tile, tile_named
from gunfight.tui.parts.text import width_of

PINS = [f"suppression.{key}=true" for key in ("enabled", "lingers", "pins", "takes_action", "spares_cover")]
TOUGH = {"osr": {"hp": 60}}
A, Z = 2, 3
every_zoom = pytest.mark.parametrize("zoom", ZOOMS, ids=str)


def scene(grid, settings=(), rules="osr", **fighters):
    scenario = {"opening": "surprise", "placing": False}
    return Match.seated(
        deployment(grid, rules, ["turns.order=side", *settings], scenario, **fighters), 1, [HUMAN, "idle"]
    )


def after_they_do(match, *commands):
    """The player ends their turn, and the enemy gives these commands."""
    while match.awaits_human:
        match.play(EndTurn(match.view(0).ready[0]))
    for command in commands:
        match.play(command)
    match.play_out()
    return match


def glyphs(tile, zoom):
    return "\n".join("".join(span.text for span in line) for line in drawn(tile, zoom))


def shown(client, cell, zoom):
    """What a cell looks like without color."""
    tile = client.scenery.row(cell[1])[cell[0]]
    for marks in layers_for(client.selection, client.scenery):
        tile += marks.get(cell, ())
    return glyphs(tile, zoom)


def whole_map(client, zoom):
    board = client.scenery.board
    return [shown(client, (x, y), zoom) for y in range(board.height) for x in range(board.width)]


@every_zoom
def test_each_terrain_fills_its_cell_with_narrow_glyphs_and_looks_like_no_other_even_in_ascii(zoom):
    names = {terrain.name for terrain in TERRAIN.values()}
    pictures = {name: glyphs(tile_named(name), zoom) for name in names}
    for picture in pictures.values():
        assert [[*map(cell_len, line)] for line in picture.split("\n")] == [[1] * zoom.columns] * zoom.lines
        assert "?" not in in_ascii(picture.replace("\n", ""))
    # Walls that stop as much as stone or brick does are drawn like them.
    distinct = [
        in_ascii(picture) for name, picture in pictures.items() if "steel" not in name and "concrete" not in name
    ]
    assert len(set(distinct)) == len(distinct)


@every_zoom
def test_every_mark_in_the_legend_has_its_own_ascii(zoom):
    text = "".join(span.text for row in legend_rows(scene("A&:Z", rules="standard").view(0), zoom, 100) for span in row)
    assert "pinned" in text
    assert in_ascii(text).count("?") == text.count("?")


def test_a_wall_has_a_face_only_where_it_ends():
    board = board_of(("#.", "##"))
    top, corner = (glyphs(terrain_tile(board, (0, y)), ZOOMS[-1]).split("\n") for y in (0, 1))
    assert (top[-1], corner[0]) == ("▏████▕", "▏█████")
    assert set(corner[-1]) == set("╧╤")


async def test_the_largest_zoom_that_fits_is_chosen_until_the_player_chooses_another():
    async with playing(Match.start(deployed("crossroads"), 1, ["idle"])) as player:
        field = player.battle.field
        zooms = {(80, 24): (2, 1), (120, 30): (3, 1), (120, 36): (3, 2), (200, 62): (6, 3), (180, 50): (4, 2)}
        for size, zoom in zooms.items():
            await player.pilot.resize_terminal(*size)
            await player.settle()
            assert field.map.zoom == zoom
            assert field.tail.size.height <= size[1] // 6
        await player.press("z", "z")
        assert field.map.zoom == (6, 3)
        assert "as large as it goes" in await player.text()
        await player.press(*["shift+right"] * 5, *["shift+down"] * 3)
        assert field.map.cell_at(*field.map.place_of((25, 17))) == player.selection.cursor == (25, 17)
        assert "[ψ  ψ]" in await player.text()


async def test_hovering_shows_what_the_cursor_would_until_the_mouse_leaves_and_a_key_acts_on_what_is_shown():
    async with playing(scene("A.......xZ")) as player:
        field = player.battle.field
        at_rest = await player.text()
        await player.press("tab")
        with_the_cursor = await player.text()
        await player.press("escape")
        await player.pilot.hover(field.map, field.map.place_of((9, 0)))
        assert await player.text() == with_the_cursor
        await player.pilot.hover(field.card)
        assert await player.text() == at_rest
        for _ in range(2):
            assert player.selection.here.cell == (0, 0), "hovering is not a first click"
            await player.pilot.hover(field.map, field.map.place_of((2, 0)))
            await player.pilot.click(field.map, field.map.place_of((2, 0)))
            await player.settle()
        assert player.selection.here.cell == (2, 0)
        await player.pilot.hover(field.map, field.map.place_of((4, 0)))
        await player.press("enter")
        assert player.selection.here.cell == (4, 0)


@every_zoom
def test_an_enemys_cone_leaves_the_move_range_showing(zoom):
    match = after_they_do(
        scene("A.......... ........... ..........Z", PINS, Z=armed("smg")), Attack(Z, "suppress", (0, 2))
    )
    client = Client(match, None)
    within, beyond = shown(client, (1, 0), zoom), shown(client, (8, 2), zoom)
    assert ("∙" in within, "∷" in within) == (True, True)
    assert ("∙" in beyond, "∷" in beyond) == (False, True)


def test_the_cover_that_is_marked_for_a_target_is_the_cover_that_the_rules_give():
    chance = random.Random(5)
    board = board_of(tuple("".join(chance.choices(".x&:#", [9, 2, 1, 1, 1], k=9)) for _ in range(9)))
    cells = [(x, y) for x in range(9) for y in range(9)]
    covers = [
        (field_of_view(board, eye).cover(cell), shelter_from(board, cell, eye)) for eye in cells for cell in cells
    ]
    assert {cover for cover, _ in covers} == set(Cover)
    assert all(cover == max(shelter.values(), default=Cover.NONE) for cover, shelter in covers)


@every_zoom
def test_cover_is_marked_on_the_side_that_it_is_on(zoom):
    client = Client(scene("A.x....xZx .&........"), None)
    client.selection.point_at((1, 0))
    assert shown(client, (2, 0), zoom).startswith("◑")
    assert "◔" in shown(client, (1, 1), zoom).split("\n")[0]
    client.selection.next_target()
    assert shown(client, (7, 0), zoom).endswith("◑")
    assert "◑" not in shown(client, (9, 0), zoom) + shown(client, (2, 0), zoom)


def test_close_up_a_fighter_shows_their_health_and_whom_they_aim_at():
    client = Client(after_they_do(scene("A.......Z", Z=TOUGH), Act(Z, "aim", A)), None)
    assert shown(client, (8, 0), ZOOMS[3]) == "1▴→A\n■■■■"
    assert shown(client, (8, 0), ZOOMS[4]) == "1▴  60\nAIM→A \n■■■■■■"


@every_zoom
def test_the_enemys_last_walk_and_shot_are_marked_until_the_players_next_command(zoom):
    match = scene("A.........Z ...........", ["single.bonus=60"], A=TOUGH)
    client = Client(after_they_do(match, Move(Z, (7, 0)), Attack(Z, "single", (0, 0), 1)), None)
    assert all("←" in shown(client, (x, 0), zoom) for x in (8, 9, 10))
    assert all("∗" in shown(client, (x, 0), zoom) for x in range(1, 7))
    client.play(Move(A, (0, 1)))
    client.look()
    assert not set("←∗") & set("".join(whole_map(client, zoom)))


def test_what_the_enemy_did_out_of_sight_leaves_no_mark():
    grid = "A.#.... ..#.... ..#...Z"
    still, moved = (Client(after_they_do(scene(grid), *walk), None) for walk in ([], [Move(Z, (3, 0))]))
    assert all(whole_map(still, zoom) == whole_map(moved, zoom) for zoom in ZOOMS)


def test_a_walk_into_sight_is_marked_only_from_where_it_was_seen():
    client = Client(after_they_do(scene("A...... ###.### ###...Z"), Move(Z, (3, 0))), None)
    seen = {(x, y) for x, y in map(tuple, zip(*client.selection.view.lit().nonzero()[::-1], strict=True))}
    assert {stride.start for stride in client.scenery.traces.strides} <= seen
    assert client.selection.view.enemies


@pytest.mark.parametrize("mode", ["single", "snapshot"])
def test_on_a_shot_clock_the_card_gives_the_time_that_a_mode_really_takes(mode):
    scenario = {"placing": False}
    quick, slow = armed("smg", fengshui={"speed": 30}), armed(fengshui={"speed": 1})
    match = Match.seated(deployment("A......Z", "fengshui", scenario=scenario, A=quick, Z=slow), 1, [HUMAN, "idle"])
    client = Client(match, None)
    client.selection.next_target()
    client.selection.set_mode(mode)
    card = side_card(client.selection, client.scenery, "", {"aim": "a", "split": "V"}, 26).rows(18)
    text = "\n".join("".join(span.text for span in row) for row in card)
    before = match.view(0).world.get(A, Initiative).totals[0]
    match.play(client.selection.preview.command)
    after = match.view(0).world.get(A, Initiative).totals[0]
    assert f"▸{before - after} {mode}" in text
    assert f"acts again at {after}" in text


def test_a_card_drops_a_sentence_whole_and_marks_where_it_cuts_a_long_passage():
    card = Card(12)
    card.say("one two three four", need=Need.USEFUL)
    card.say("kept")
    assert [row[0].text for row in card.rows(2)] == ["kept"]
    card.say("word " * 20, need=Need.USEFUL)
    assert card.rows(5)[-1][0].text.rstrip().endswith("…")


async def test_a_fall_is_told_once():
    async with playing(scene("A...Z.Y", ["single.bonus=60", "morale.enabled=false"], Z={"osr": {"hp": 1}})) as player:
        await player.press("tab", "enter")
        foot = (await player.text()).splitlines()[19:]
        assert [line.strip() for line in foot if "out of the fight" in line] == ["Z is out of the fight!"]


async def test_a_crowded_card_at_80x24_says_all_that_it_has_to_of_ricochets():
    grid = "...###### .AB/.K.Y# ...#.xZ.# ...######"
    async with playing(scene(grid, rules="standard", A=armed("smg"))) as player:
        await player.press("tab", "m", "m")
        card = " ".join(word for line in (await player.text()).splitlines()[1:19] for word in line[53:].split())
        assert "ricochets at all in it, half if down" in card
        assert "mean" not in card, "the card is too full for everything"


async def test_where_the_last_player_had_scrolled_to_does_not_show_after_the_curtain():
    screens = []
    for keys in [], ["shift+right"] * 12:
        scenario = {"opening": "surprise", "placing": False}
        match = Match.seated(deployment(f"A#{'.' * 45}Z{'.' * 15}", scenario=scenario), 1, [HUMAN, HUMAN])
        async with playing(match) as player:
            await player.press("y", *keys)
            while match.acting == 0:
                await player.press("e")
            await player.press("y", *["escape"] * 2)
            screens.append(await player.text())
    assert "Them to move" in screens[0]
    assert screens[0] == screens[1]


async def test_falls_that_the_bright_line_has_no_room_for_are_left_to_the_log():
    names = {letter: {"name": f"{letter} of the long, long name", "osr": {"hp": 1}} for letter in "YZ"}
    match = scene("A..Z.W B..Y..", ["single.bonus=60", "morale.enabled=false", "collateral.enabled=false"], **names)
    async with playing(match, size=(80, 40)) as player:
        player.battle.turns.play(*(Attack(A + y, "single", (3, y)) for y in range(2)))
        await player.settle()
        foot = "\n".join((await player.text()).splitlines()[-8:])
        assert [foot.count(f"{letter} of the long, long name is out of the fight") for letter in "YZ"] == [1, 1]
        assert "…" not in foot


def test_a_card_leaves_no_short_word_or_enemys_number_stranded():
    def lines(text, width):
        (card := Card(width)).say(text)
        return [spans[0].text for spans in card.rows(9)]

    assert lines("Patches a friend up to 14 hp, not 7.", 33) == ["Patches a friend up to 14 hp,", "not 7."]
    assert lines("hides Ruth from 1 Vesper", 18) == ["hides Ruth from", "1 Vesper"]


async def test_the_field_follows_a_resize_while_a_page_is_over_it():
    async with playing(scene("A...Z")) as player:
        await player.press("K")
        await player.pilot.resize_terminal(120, 36)
        await player.pilot.pause(0.1)
        await player.settle()
        assert width_of(player.battle.field.head.rows[0]) == 120


async def test_the_report_keeps_its_names_when_the_terminal_grows():
    async with playing(scene("A...Z", ["single.bonus=60"], Z={"name": "Zebediah", "osr": {"hp": 1}})) as player:
        await player.press("tab", "enter")
        await player.pilot.resize_terminal(120, 36)
        await player.pilot.pause(0.1)
        assert "Zebediah" in await player.words(player.app.screen.query("Table").first())


async def test_in_ascii_the_down_arrow_is_not_called_v():
    async with playing(scene("A...Z"), ascii_only=True) as player:
        await player.press("?")
        assert "Down j move the cursor down" in await player.text()
