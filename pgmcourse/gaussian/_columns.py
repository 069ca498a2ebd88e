"""What the Gaussian models ask of a table's columns."""

SINGULAR = 1e-12  # a smaller share of a variance is rounding error
_MOST_VARIABLES = 3000  # for the models that hold D × D matrices


def require_few_variables(D: int) -> None:
    if D > _MOST_VARIABLES:
        raise ValueError(
            f"there are {D:,} variables, and a model with D × D matrices takes at most {_MOST_VARIABLES:,}. "
            "FactorAnalysis has no such limit"
        )
