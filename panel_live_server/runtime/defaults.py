"""Bokeh looks up and validates a property's default at every read, which is a quarter of building a plot."""

import functools
from typing import Any

from bokeh.core.property.descriptors import PropertyDescriptor

_IMMUTABLE = (type(None), int, float, str)


def remember_constant_ones() -> None:
    """Those that a theme sets, and those that each object gets a copy of, are left to Bokeh."""
    look_up = getattr(PropertyDescriptor, "_get_default", None)
    if look_up is None or hasattr(look_up, "__wrapped__"):
        return
    constants: dict[tuple[object, type], object] = {}

    @functools.wraps(look_up)
    def default(descriptor: Any, model: Any) -> object:
        if descriptor.name in (model.themed_values() or ()):
            return look_up(descriptor, model)
        if (key := (descriptor, type(model))) in constants:
            return constants[key]
        value = look_up(descriptor, model)
        if isinstance(value, _IMMUTABLE) and not descriptor.has_unstable_default(model):
            constants[key] = value
        return value

    setattr(PropertyDescriptor, "_get_default", default)  # noqa: B010
