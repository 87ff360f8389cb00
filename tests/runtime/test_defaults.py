COMPARE = """
import bokeh.models as models
from bokeh.core.property.descriptors import PropertyDescriptor
from bokeh.themes import Theme

def read():
    values = []
    for theme in ({}, {"attrs": {"Axis": {"axis_line_width": 7}, "Plot": {"width": 77}}}, {}):
        for kind in (models.Plot, models.LinearAxis, models.LogAxis, models.VBar, models.Slider, models.HoverTool):
            model = kind()
            Theme(json=theme).apply_to_model(model)
            for name, value in model.properties_with_values(include_undefined=True).items():
                values.append((kind, name, repr(value) if "id=" not in repr(value) else type(value)))
    return values

remembered = read()
first, second = models.Plot(), models.Plot()
first.tags.append("mine")
models.FactorRange().factors.append("mine")
own = second.tags == models.FactorRange().factors == [] and first.x_range is not second.x_range
PropertyDescriptor._get_default = PropertyDescriptor._get_default.__wrapped__
remembered == read(), own, (models.Plot, "width", "77") in remembered
"""


async def test_remembered_defaults_are_bokehs_own(lab):
    answer = await lab.evaluate(COMPARE)
    assert answer["result"] == "(True, True, True)", answer
