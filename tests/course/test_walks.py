"""Walks through a recorded explorer, in a real browser."""

import base64
import gzip
import json

import numpy as np

from helpers.course.in_kernel.thinning import Control
from tests.course.on_site import HEADLINE, ON_SITE, moving_explorer, shown_controls
from tests.lessons.prose import prose_of
from tests.lessons.walks import Player

pytestmark = ON_SITE

# The words of lesson 10's teaching notes, and each move that they ask for: control, key, and goal.
NOTES = {
    "untick CLT and LDP": [("CLT", "Space", "off"), ("LDP", "Space", "off")],
    "tick them again": [("CLT", "Space", "on"), ("LDP", "Space", "on")],
    "Raise n to 12": [("length n", "ArrowRight", "12")],
    "Go down to 1e-20": [("down to", "ArrowDown", "1e-20")],
    "switch to importance sampling": [("sequences", "ArrowDown", "importance sampling")],
    "Take γ to −7": [("threshold γ", "ArrowLeft", "-7")],
    "and to −12": [("threshold γ", "ArrowLeft", "-12")],
    "Put γ back at 0": [("threshold γ", "ArrowRight", "0")],
    "end on the paper's network": [("scores", "ArrowDown", "paper's network")],
    "and its pool": [("scores", "ArrowDown", "paper's pool")],
}


def controls_and_grids(site):
    (script,) = (site / "recordings").glob(f"{HEADLINE}_*.js")
    packed = script.read_text("utf-8").split('"')[1]
    recording = json.loads(gzip.decompress(base64.b64decode(packed)))
    controls = [Control(**one) for one in recording["controls"]]
    return controls, [grid["stops"] for grid in recording["grids"]]


def test_lesson_10s_notes_can_be_followed_by_key_and_no_other_control_moves(site, visit):
    controls, _ = controls_and_grids(site)
    explorer = moving_explorer(visit(f"notebooks/{HEADLINE}.html"))

    def shown():
        return dict(zip([one.label for one in controls], shown_controls(explorer), strict=True))

    for words, moves in NOTES.items():
        with prose_of(HEADLINE).says(words):
            for label, key, goal in moves:
                while (before := shown())[label] != goal:
                    explorer.get_by_label(label, exact=True).press(key)
                    after = shown()
                    assert [one for one in after if after[one] != before[one]] == [label], words
    assert "n = 12" in explorer.locator(".output").inner_text()


def test_the_page_looks_states_up_as_the_tests_of_every_lesson_assume(site, visit):
    """Random moves leave the lesson's walks, and so reach the states that were left out."""
    controls, grids = controls_and_grids(site)
    player, rng = Player(controls, grids), np.random.default_rng(0)
    explorer = moving_explorer(visit(f"notebooks/{HEADLINE}.html"))
    inputs = explorer.locator("input, select").all()
    for k in rng.integers(len(controls), size=120).tolist():
        if controls[k].kind == "switch":
            inputs[k].press("Space")
            player.move(k, 1 - player.shown[k])
        elif controls[k].kind == "slider" and rng.random() < 0.7:
            place = int(rng.integers(len(controls[k].labels)))
            inputs[k].dispatch_event("pointerdown")
            inputs[k].fill(str(place))
            inputs[k].dispatch_event("pointerup")
            player.move(k, place)
        else:
            step = int(rng.choice([-1, 1]))
            back, on = ("Left", "Right") if controls[k].kind == "slider" else ("Up", "Down")
            inputs[k].press(f"Arrow{on if step > 0 else back}")
            player.press(k, step)
        expected = [one.labels[stop] for one, stop in zip(controls, player.shown, strict=True)]
        assert shown_controls(explorer) == expected
