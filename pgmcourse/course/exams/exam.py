"""Which questions each exam asks, and the exam that a seed gives."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from .._errors import CourseError
from ._draws import Draws, Facts
from .question import Question, draw_question
from .questions import applications, beyond_tables, estimation, inference, learning, representation, sequences

# Each question, with the lectures that it examines.
Questions = dict[Callable[[Draws], Facts], tuple[int, ...]]
_CHOICES = 2


@dataclass(frozen=True)
class Plan:
    minutes: int
    required: Questions
    electives: Questions


PLANS = {
    "midterm": Plan(
        minutes=80,
        required={
            estimation.monitors: (1, 2),
            estimation.retries: (3, 4),
            representation.plant: (5, 6),
            representation.votes: (7,),
            inference.pumps: (8,),
            inference.samplers: (9,),
        },
        electives={},
    ),
    "final": Plan(
        minutes=180,
        required={
            representation.genes: (5, 6, 7, 8),
            inference.two_pixels: (2, 9),
            learning.spam: (10, 11),
            learning.survey: (3, 4, 12),
            learning.wiring: (13,),
            learning.machines: (14,),
            sequences.tracker: (20,),
            sequences.headline: (21,),
        },
        electives={
            applications.topics: (15, 17),
            applications.translation: (19,),
            applications.search: (22, 23),
            applications.rarity: (24,),
            beyond_tables.islands: (25,),
            beyond_tables.gauges: (26,),
            sequences.buoy: (27,),
            beyond_tables.cuts: (28,),
            beyond_tables.tutoring: (29,),
            beyond_tables.autoencoder: (30,),
        },
    ),
}


@dataclass(frozen=True)
class Exam:
    """Students answer all of `required`, and `choices` of the `electives`, which have equal points."""

    name: str
    seed: int
    without: list[int]
    required: list[Question]
    electives: list[Question]
    lectures: list[tuple[int, ...]]
    choices: int
    points: int
    minutes: int


def draw_exam(name: str, seed: int, without: Collection[int] = ()) -> Exam:
    """The exam without the questions on the lectures in `without`. Its time shrinks with its points.

    >>> exam = draw_exam("midterm", seed=1, without=[9])
    >>> len(exam.required), exam.points, exam.minutes
    (5, 66, 70)
    """
    if name not in PLANS:
        raise CourseError(f"there is no exam {name!r}: choose {' or '.join(PLANS)}")
    plan = PLANS[name]
    lectures = plan.required | plan.electives
    drawn = {source: draw_question(source, seed) for source in lectures}
    kept = [source for source in lectures if not set(lectures[source]) & set(without)]
    if not kept:
        raise CourseError(f"--without leaves no question in the {name}")

    def points(sources: Collection[Callable[[Draws], Facts]]) -> int:
        counted = [source for source in plan.required if source in sources]
        counted += [source for source in plan.electives if source in sources][:_CHOICES]
        return sum(drawn[source].points for source in counted)

    required = [drawn[source] for source in kept if source in plan.required]
    electives = [drawn[source] for source in kept if source in plan.electives]
    if len(electives) <= _CHOICES:  # nothing is left to choose
        required, electives = required + electives, []
    return Exam(
        name=name,
        seed=seed,
        without=sorted(set(without)),
        required=required,
        electives=electives,
        lectures=[lectures[source] for source in kept],
        choices=_CHOICES if electives else 0,
        points=points(kept),
        minutes=5 * -(-plan.minutes * points(kept) // (5 * points(lectures))),  # rounded up to five
    )
