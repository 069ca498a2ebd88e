"""Published studies and series of measurements, for Part VI and the projects."""

import pandas as pd

from ._tables import DATA


def load_eight_schools() -> pd.DataFrame:
    """Eight randomised trials of coaching for the verbal SAT, one in each school (Rubin, 1981).

    The rows are the schools, A to H. Columns, in points of the test: the estimated `effect`, and its
    `standard_error`.

    >>> load_eight_schools().loc["A"].tolist()
    [28.39, 14.9]
    """
    return pd.read_csv(DATA / "eight_schools.csv", index_col="school")


def load_personality() -> pd.DataFrame:
    """How well 25 statements fit each of 2,800 people, by their own account (the SAPA project, 2010).

    An answer runs from 1, very inaccurate, to 6, very accurate, and is NaN where none was given. Five
    statements were written for each of five traits. Those marked − are worded against their trait.

    - Agreeableness: `A1` indifferent to others (−), `A2` asks after others, `A3` comforts others,
      `A4` loves children, `A5` puts people at ease
    - Conscientiousness: `C1` exacting, `C2` perfects things, `C3` follows a plan,
      `C4` does things by halves (−), `C5` wastes time (−)
    - Extraversion: `E1` talks little (−), `E2` shy to approach (−), `E3` captivates, `E4` makes friends,
      `E5` takes charge
    - Neuroticism: `N1` quick to anger, `N2` quick to irritation, `N3` mood swings, `N4` often blue,
      `N5` panics
    - Openness: `O1` full of ideas, `O2` avoids hard reading (−), `O3` raises the conversation,
      `O4` reflects, `O5` does not probe (−)

    >>> answers = load_personality()
    >>> answers.shape, len(answers.dropna())
    ((2800, 25), 2436)
    """
    return pd.read_csv(DATA / "personality.csv.gz", dtype=float)


def load_nile() -> pd.Series:
    """The Nile's flow at Aswan in each year from 1871 to 1970, in 10⁸ m³ (Cobb, 1978).

    >>> load_nile().loc[1871:1873].tolist()
    [1120.0, 1160.0, 963.0]
    """
    return pd.read_csv(DATA / "nile.csv", index_col="year")["flow"].astype(float)


def load_share_returns() -> pd.Series:
    """The S&P 500 index's return on 2,780 trading days from 1990 on, in per cent. The days have no dates.

    >>> load_share_returns().head(2).tolist()
    [-0.2589, -0.865]
    """
    return pd.read_csv(DATA / "share_returns.csv.gz")["return"]


def load_geyser_sequence() -> pd.DataFrame:
    """299 eruptions of Old Faithful in August 1985, in order and with no gap (Azzalini and Bowman, 1990).

    Columns, both in minutes: `duration`, and the `waiting` **before** that eruption. In `load_old_faithful`
    the wait is the one after. Some durations at night were only noted as short, medium or long, and stand
    as exactly 2, 3 or 4.

    >>> load_geyser_sequence().shape
    (299, 2)
    """
    return pd.read_csv(DATA / "geyser_sequence.csv", dtype=float)


def load_whickham() -> pd.DataFrame:
    """1,314 women of Whickham, England, asked in 1972-74 and traced 20 years later (Appleton and others).

    Columns: `age` when asked, `smoker` ("yes", or "no" for one who never smoked) and `outcome` ("alive" or
    "dead"). The source made the rows up from the paper's tables, so a row is no real person.

    >>> load_whickham().outcome.value_counts().to_dict()
    {'alive': 945, 'dead': 369}
    """
    return pd.read_csv(DATA / "whickham.csv.gz", dtype={"smoker": "category", "outcome": "category"})


def load_job_training() -> pd.DataFrame:
    """An experiment in job training, and a survey to compare with (LaLonde, 1986; Dehejia and Wahba, 1999).

    `group` is "trained" or "control" in the National Supported Work experiment, and "survey" for those from
    the Current Population Survey. The outcome is `earnings_78`, in dollars. The other columns are `age`,
    years of `schooling`, `earnings_74`, `earnings_75`, and 0 or 1 for `black`, `hispanic`, `married` and
    `no_degree`.

    >>> load_job_training().group.value_counts().to_dict()
    {'survey': 15992, 'control': 260, 'trained': 185}
    """
    return pd.read_csv(DATA / "job_training.csv.gz")


def load_credit() -> pd.DataFrame:
    """4,454 applications for credit, each with its `status`, "good" or "bad" (from L. A. Belanche Muñoz).

    Categories: `home`, `marital`, `records` and `job`. Numbers: `seniority`, `time`, `age`, `expenses`,
    `income`, `assets`, `debt`, `amount` and `price`. The source defines no column and gives no units.
    Six columns have holes, and `income` has the most.

    >>> credit = load_credit()
    >>> credit.shape, len(credit.dropna()), credit.status.value_counts().to_dict()
    ((4454, 14), 4039, {'good': 3200, 'bad': 1254})
    """
    categories = dict.fromkeys(["status", "home", "marital", "records", "job"], "category")
    return pd.read_csv(DATA / "credit.csv.gz", dtype=categories)


def load_pbc() -> pd.DataFrame:
    """418 Mayo Clinic patients of 1974-84 with primary biliary cholangitis (Therneau and Grambsch, 2000).

    The index is the case number. The last 106 took no part in the trial, and lack nine of the columns.

    - The patient: `age` in years, `sex`, and the treatment `trt`, "penicillamine" or "placebo"
    - Signs: `ascites`, `hepato` (a large liver), `spiders` (malformed vessels in the skin), `edema`, and the
      `stage` at biopsy, 1 to 4
    - Tests: `bili` (bilirubin), `chol` (cholesterol) and `trig` (triglycerides) in mg/dl, `albumin` in g/dl,
      urine `copper` in µg a day, the enzymes `alk.phos` and `ast`, the `platelet` count, and `protime`
      (clotting time)
    - The outcome: `status` is "dead", "transplant", or "censored" for one who had met neither when last seen,
      and `time` is the number of days until then. So `time` is not known when a prediction is wanted.

    >>> pbc = load_pbc()
    >>> pbc.shape, len(pbc.dropna()), pbc.status.value_counts().to_dict()
    ((418, 19), 276, {'censored': 232, 'dead': 161, 'transplant': 25})
    """
    words = ["status", "trt", "sex", "ascites", "hepato", "spiders", "edema"]
    types = dict.fromkeys(words, "category") | {"stage": "Int64"}
    return pd.read_csv(DATA / "pbc.csv.gz", index_col="id", dtype=types)
