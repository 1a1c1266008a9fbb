"""Small Universal VTT drawings, in grid squares."""

BOX = [(1, 1), (9, 1), (9, 6), (1, 6), (1, 1)]


def points(pairs, origin=(0, 0)):
    return [{"x": x + origin[0], "y": y + origin[1]} for x, y in pairs]


def drawing(walls=(), doors=(), windows=(), objects=(), origin=(0, 0), size=(10, 7)):
    portals = [{"bounds": points(p, origin), "closed": p in doors} for p in (*doors, *windows)]
    return {
        "resolution": {"map_origin": points([origin])[0], "map_size": points([size])[0]},
        "line_of_sight": [points(wall, origin) for wall in walls],
        "objects_line_of_sight": [points(outline, origin) for outline in objects],
        "portals": portals,
    }
