"""What callers may ask for, whichever door they come through."""

import functools
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar, cast

from ..errors import Failure
from ..snippets.model import METHODS, Method

if TYPE_CHECKING:
    from pydantic import TypeAdapter, ValidationError

T = TypeVar("T")
MAX_CHARS = {"name": 500, "description": 20_000, "query": 1000, "snippet_id": 100, "draft_id": 100}


@dataclass(frozen=True, kw_only=True)
class Request:
    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not isinstance(value, str):
                continue
            if len(value) > MAX_CHARS.get(name, len(value)):
                raise Failure("input", f"`{name}` is longer than {MAX_CHARS[name]:,} characters.")
            try:
                value.encode()
            except UnicodeEncodeError as error:
                raise Failure("input", f"`{name}` is not valid Unicode at character {error.start}.") from None


@dataclass(frozen=True, kw_only=True)
class Code(Request):
    code: str = ""
    method: str = ""
    kernel: str = ""
    notebook: str = ""
    values: str = ""
    """The id of values that the caller has copied itself."""

    def chosen_method(self) -> Method | None:
        if self.method and self.method not in METHODS:
            raise Failure("input", f"Unknown method {self.method[:50]!r}. Use 'inline' or 'server'.")
        return METHODS.get(self.method)


@dataclass(frozen=True, kw_only=True)
class Show(Code):
    draft_id: str = ""
    name: str = ""
    description: str = ""


@dataclass(frozen=True, kw_only=True)
class Draft(Show):
    parent: str = ""


@dataclass(frozen=True, kw_only=True)
class Evaluate(Code):
    snippet_id: str = ""


@dataclass(frozen=True, kw_only=True)
class Screenshot(Show):
    snippet_id: str = ""
    width: int | None = None
    height: int | None = None
    full_page: bool = False
    trim: bool = False
    do: list[Any] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Edit(Request):
    snippet_id: str
    old_str: str
    new_str: str = ""


@dataclass(frozen=True, kw_only=True)
class Describe(Request):
    name: str | None = None
    description: str | None = None


@dataclass(frozen=True, kw_only=True)
class Share(Request):
    id: str
    hours: float = 24


@dataclass(frozen=True, kw_only=True)
class Search(Request):
    query: str = ""
    limit: int = 20
    offset: int = 0
    sort: str = ""


def parse(kind: type[T], data: object) -> T:
    """Build a request from decoded JSON. A null means the same as leaving the field out."""
    from pydantic import ValidationError  # Not at Jupyter's start-up.

    if not isinstance(data, dict):
        raise Failure("input", "The request's body must be a JSON object.")
    given = {name: value for name, value in data.items() if value is not None}
    try:
        request: T = _adapter(cast(Hashable, kind)).validate_python(given)
    except ValidationError as error:
        raise invalid(error) from None
    return request


def invalid(error: "ValidationError") -> Failure:
    problems = (f"`{'.'.join(map(str, each['loc']))[:50]}`: {each['msg']}" for each in error.errors()[:5])
    return Failure("input", "; ".join(problems) + ".")


@functools.cache
def _adapter(kind: Any) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(kind)
