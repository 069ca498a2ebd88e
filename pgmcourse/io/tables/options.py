"""The options that settle what a table's file leaves open."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field


def as_cells(missing: str | float | Iterable[str | float]) -> tuple[str, ...]:
    """The argument `missing`, which is one value or several, as the cells that it names."""
    listed = missing if isinstance(missing, Iterable) and not isinstance(missing, str) else [missing]
    return tuple(str(value).strip() for value in listed if value is not None)


@dataclass(frozen=True)
class Options:
    """Each field is the argument of `read_table` that has its name."""

    sheet: str | int | None = None
    header: int | None = None
    columns: Sequence[str] | None = None
    sep: str | None = None
    decimal: str | None = None
    types: Mapping[str, type] = field(default_factory=dict)
    skip: Collection[int | str] = ()
    keep: Collection[int] = ()
    missing: Collection[str] = ()

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"decimal must be '.' or ',', not {self.decimal!r}")
        if isinstance(self.columns, str) or (self.columns is not None and not any(self.columns)):
            raise ValueError("columns must be a list with a name for each column")
        if not isinstance(self.types, Mapping) or not set(self.types.values()) <= {str, float}:
            raise ValueError(f"types must map names to str or float, as {{'id': str}}, not {self.types!r}")
        if any(isinstance(lines, int | str) for lines in (self.skip, self.keep)):
            raise ValueError("skip and keep must be lists, such as [2]")
