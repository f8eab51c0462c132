"""Formats keywords as the text of the command's options. The library parses and checks that."""

from collections.abc import Iterable, Mapping
from typing import Any

from puzzlebase import _native

# The separator between the items of a tuple or list, for options with a form such as `WxH` or
# `A,B`. For any other option, the items are the ends of a range.
_SEPARATORS = {
    name: separator
    for name, form in _native.list_option_forms()
    for separator in "x,"
    if separator in form
}


def format_options(options: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Returns each keyword that is not None, with its value as text."""
    return [
        (name, _format_value(name, value)) for name, value in options.items() if value is not None
    ]


def _format_value(name: str, value: Any) -> str:
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        value = value.tolist()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Mapping):
        return ",".join(f"{key}={item}" for key, item in value.items())
    if isinstance(value, range):
        if not value or value.step != 1:
            raise ValueError(f"`{name}` cannot be {value}: its step must be 1")
        value = (value[0], value[-1])
    if isinstance(value, Iterable) and not isinstance(value, str):
        items = ("" if item is None else str(item) for item in value)
        if name in _SEPARATORS:
            return _SEPARATORS[name].join(items)
        ends = list(items)
        if len(ends) != 2:
            raise ValueError(f"`{name}` cannot be {value}: a range has two ends")
        return "..".join(ends)
    return str(value)
