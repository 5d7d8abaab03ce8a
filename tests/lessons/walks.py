"""Following a walk through a recorded explorer, with no browser.

`Player` copies the lookup rule of explorer.js. tests/course/test_walks.py holds the two together.
"""


class Player:
    def __init__(self, controls, grids):
        self.controls, self.grids = controls, grids
        self.wanted = [one.opening for one in controls]
        self.move(0, self.wanted[0])

    def move(self, moved, stop):
        """Drag a slider to a place on its track, or choose an option."""
        self.wanted[moved] = stop
        menus = [k for k, one in enumerate(self.controls) if one.kind != "slider"]

        def distance(grid):
            differing = [k for k in menus if grid[k][0] != self.wanted[k]]
            return sum(len(self.controls) if k == moved else 1 for k in differing)

        self.grid = min(self.grids, key=distance)
        self.shown = tuple(
            min(stops, key=lambda one: abs(one - wanted))
            for stops, wanted in zip(self.grid, self.wanted, strict=True)
        )
        for k in *menus, moved:
            self.wanted[k] = self.shown[k]

    def press(self, moved, step):
        """An arrow key takes a slider to its next recorded stop, and a menu to its next option."""
        one = self.controls[moved]
        offered = self.grid[moved] if one.kind == "slider" else range(len(one.labels))
        place = offered.index(self.shown[moved]) + step
        if 0 <= place < len(offered):
            self.move(moved, offered[place])


def follow(controls, grids, walk):
    """Take a walk by key, by dragging and by clicking. Only the control in hand may move."""

    def labels(state):
        return {one.label: one.labels[stop] for one, stop in zip(controls, state, strict=True)}

    for way in "key", "drag", "click":
        player = Player(controls, grids)
        for state in walk:
            for k, goal in enumerate(state):
                start = player.shown
                step = 1 if goal > start[k] else -1
                track = range(start[k] + step, goal + step, step)
                for place in track[-1:] if way == "click" else track:
                    if way != "key":
                        player.move(k, place)
                    elif player.shown[k] != goal:
                        player.press(k, step)
                    alone = (*start[:k], player.shown[k], *start[k + 1 :])
                    assert player.shown == alone, (
                        f"By {way}, {controls[k].label} moves another control: "
                        f"from {labels(start)} to {labels(player.shown)}"
                    )
            assert player.shown == state, f"By {way}, {labels(state)} cannot be reached"
