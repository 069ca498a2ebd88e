"""No small slip in a solution passes the self-check, unless the result is still right."""

import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

from pgmcourse.checks.catalogue import set_names
from scripts.surviving_mutants import try_mutants

LISTED = Path(__file__).with_name("equivalent_mutants.txt")
GROUPS = [group.splitlines() for group in LISTED.read_text(encoding="utf-8").split("\n\n")]
EQUIVALENT = [mutant for _reason, *mutants in GROUPS for mutant in mutants]


@pytest.fixture(scope="module")
def worker():
    """A process of its own, to take the limit on memory and to go through sets in one fixed order."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONHASHSEED", "0")
        patch.setenv("OPENBLAS_NUM_THREADS", "1")
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            yield pool


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit on a mutant's memory")
@pytest.mark.parametrize("set_name", set_names())
def test_only_equivalent_mutants_survive(set_name, worker):
    passed = worker.submit(try_mutants, set_name).result()
    survivors = {mutant for mutant in passed if passed[mutant]}
    listed = {mutant for mutant in EQUIVALENT if mutant[:2] == set_name[:2]}
    assert sorted(survivors - listed) == [], f"add an input that fails these, or a reason to {LISTED.name}"
    assert sorted(listed - survivors) == [], f"these no longer survive: take them out of {LISTED.name}"


def test_each_equivalent_mutant_has_one_reason_and_a_set():
    assert all(reason.startswith("# ") and mutants for reason, *mutants in GROUPS)
    assert len(set(EQUIVALENT)) == len(EQUIVALENT)
    assert {mutant[:2] for mutant in EQUIVALENT} <= {name[:2] for name in set_names()}
