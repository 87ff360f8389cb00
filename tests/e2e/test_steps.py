import pytest

from .. import pictures
from ..harness import CHART, FIXTURES, call

STEPS = [
    ({"click": "Keep it"}, "Save=True"),
    ({"click": "live"}, "Live=True"),
    ({"click": "Grid"}, "Grid=True"),
    ({"click": "Dark"}, "Dark=True"),
    ({"select": "Fruit", "value": "Pear"}, "Fruit=2"),
    ({"select": "Basket", "value": ["Fig", "Apple"]}, "Basket=[3, 1]"),
    ({"click": "Large"}, "Size=Large"),
    ({"select": "Speed", "value": "Quick"}, "Speed=Quick"),
    ({"click": "Right"}, "Sides=['Right']"),
    ({"fill": "City", "value": "Rome"}, "City=Rome"),
    ({"fill": "Level", "value": 7}, "Level=7"),
    ({"fill": "Span", "value": [2, 3]}, "Span=(2, 3)"),
    ({"select": "Grade", "value": 40}, "Grade=40"),
    ({"fill": "Gain", "value": "1.5"}, "Gain=1.5"),
    ({"fill": "Day", "value": "2024-03-05"}, "Day=2024-03-05"),
    ({"fill": "Type here", "value": "<i>é"}, "Title=<i>é"),
    ({"fill": "Count", "value": 4}, "Count=4"),
    ({"fill": "Due", "value": "2024-05-06"}, "Due=2024-05-06"),
    ({"click": "Second"}, "tab=1"),
]
TWINS = """
import panel as pn
def button(n):
    return pn.widgets.Button(name="Go", on_click=lambda _: print("pressed", n))
text = pn.widgets.TextInput(name="Query")
text.param.watch(lambda _: print("entered", text.value), "enter_pressed")
pn.Column(button(0), button(1), text, pn.widgets.Select(name="Unit", options=["m", "km"])).servable()
"""


@pytest.mark.parametrize("material", [False, True], ids=["classic", "material"])
async def test_every_kind_of_widget_is_listed_and_can_be_used(mcp, material):
    code = (FIXTURES / "controls" / "widgets.py").read_text().replace("MATERIAL = False", f"MATERIAL = {material}")
    text = (await call(mcp, "screenshot", code=code, do=[step for step, _ in STEPS])).text
    expected = [printed for _, printed in STEPS]
    assert [line for line in text.splitlines() if line in expected] == expected, text
    for line in [
        '- select "Fruit" = "Pear", options: "Apple", "Pear", "Fig"',
        '- select "Speed" = "Quick", options: "Slow", "Quick"',
        '- slider "Level" = 7, from 0 to 10',
        '- slider "Grade" = "40", options: "10", "20", "40"',
        '- toggle "Grid" = true',
        '- button "Locked" (disabled)',
    ]:
        assert line in text.splitlines()


async def test_the_toolbar_and_a_drag(mcp):
    plain = await call(mcp, "screenshot", code=CHART)
    zoom = [{"click": "Box Zoom"}, {"drag": [90, 150, 170, 240]}, {"wait": 10}]
    zoomed = await call(mcp, "screenshot", draft_id=plain.draft_id, do=zoom)
    assert pictures.count(zoomed.images[0]) > 1.5 * pictures.count(plain.images[0])
    reset = await call(mcp, "screenshot", draft_id=plain.draft_id, do=[*zoom, {"click": "Reset"}])
    assert pictures.count(reset.images[0]) == pytest.approx(pictures.count(plain.images[0]), rel=0.1)


async def test_nth_and_keys(mcp):
    steps = [{"click": "Go", "nth": 1}, {"fill": "Query", "value": "abc"}, {"key": "Enter"}]
    assert "Output:\npressed 1\nentered abc\n" in (await call(mcp, "screenshot", code=TWINS, do=steps)).text


@pytest.mark.parametrize(
    ("step", "problem"),
    [
        ({"click": "Stop"}, "no control has that name"),
        ({"click": "Go"}, "2 controls match"),
        ({"select": "Unit", "value": "mile"}, "not one of its options"),
        ({"key": "NoSuchKey"}, "not a key"),
    ],
)
async def test_a_step_that_fails_lists_the_controls_and_keeps_the_draft(mcp, step, problem):
    result = await call(mcp, "screenshot", code=TWINS, do=[step])
    assert result.is_error
    assert problem in result.text
    assert '- select "Unit" = "m", options: "m", "km"' in result.text
    assert (await call(mcp, "show", draft_id=result.draft_id)).json["status"] == "success"
