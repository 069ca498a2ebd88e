"""The bundled tables."""

from pathlib import Path

import pandas as pd

DATA = Path(__file__).parent / "data"


def load_speeches() -> pd.DataFrame:
    """State of the Union addresses, 1790 to 2026, one paragraph to a row, in the order of delivery.

    Columns: `speech` (a name for each address), `date`, `year`, `president` and `text`.
    Transcribed by Gerhard Peters and John T. Woolley for the American Presidency Project.

    >>> load_speeches().shape
    (24575, 5)
    """
    return pd.read_csv(DATA / "speeches.csv.gz", parse_dates=["date"], keep_default_na=False)


def load_old_faithful() -> pd.DataFrame:
    """272 eruptions of the Old Faithful geyser (Härdle 1991; Azzalini and Bowman 1990).

    Columns, both in minutes: `duration` of the eruption, and `waiting` until the next one.

    >>> load_old_faithful().shape
    (272, 2)
    """
    return pd.read_csv(DATA / "old_faithful.csv")


def load_mail() -> pd.DataFrame:
    """Wanted and unwanted mail from the SpamAssassin public corpus, in a fixed shuffled order.

    Columns: `text` (the subject, a line break, then up to 90 words of the body), `label` ("ham" or "spam")
    and `group` (the corpus's folder: "easy-ham-1", "easy-ham-2", "hard-ham-1", "spam-1" or "spam-2").
    The group gives the label away, so it is no feature. Addresses, links and numbers are removed, as are
    obscene and repeated messages; see docs/data.md.

    >>> load_mail().label.value_counts().to_dict()
    {'ham': 3766, 'spam': 990}
    """
    return pd.read_csv(DATA / "mail.csv.gz", keep_default_na=False)


def load_reviews() -> pd.DataFrame:
    """Sentences from film reviews (Pang and Lee, 2005): all the negative ones, then all the positive.

    Columns: `text`, in lower case with spaces around punctuation, and `label` ("negative" or "positive").
    The label is the verdict of the whole review, which one sentence does not always show.

    >>> load_reviews().label.value_counts().to_dict()
    {'negative': 5331, 'positive': 5331}
    """
    return pd.read_csv(DATA / "reviews.csv.gz", keep_default_na=False)


def load_votes() -> pd.DataFrame:
    """How the 435 members of the US House of Representatives stood on 16 key votes of 1984.

    Every column is categorical. `party` is "democrat" or "republican", and a vote is "no", "yes" or NaN.
    NaN means that the member voted "present" or made no position known, so it need not be missing at random.
    From the Congressional Quarterly Almanac, through Jeff Schlimmer and the UCI repository.

    - `infants`: handicapped infants
    - `water_project`: water project cost sharing
    - `budget`: adoption of the budget resolution
    - `fee_freeze`: physician fee freeze
    - `el_salvador`: El Salvador aid
    - `religion`: religious groups in schools
    - `satellite_ban`: anti-satellite test ban
    - `contras`: aid to Nicaraguan contras
    - `mx_missile`: MX missile
    - `immigration`: immigration
    - `synfuels`: Synfuels Corporation cutback
    - `education`: education spending
    - `superfund`: Superfund right to sue
    - `crime`: crime
    - `duty_free`: duty-free exports
    - `south_africa`: Export Administration Act, South Africa

    >>> votes = load_votes()
    >>> votes.shape, int(votes.isna().sum().sum())
    ((435, 17), 392)
    """
    return pd.read_csv(DATA / "votes.csv.gz").astype("category")
