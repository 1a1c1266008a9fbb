"""The smallest map and scenario, as a user would write them."""

MAP = "name = 'Lane'\ngrid = '''\n1.o.#2\n1....2\n'''\n"
SCENARIO = """map = "lane.toml"
[[side]]
name = "Us"
[[side.fighter]]
name = "Ruth"
weapons = ["assault-rifle", { name = "pistol", reloads = 4 }]
[[side]]
[[side.fighter]]
at = [5, 0]
"""
