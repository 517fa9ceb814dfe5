"""benchmarks/public.py has a case for all that is public. Nothing is timed here."""

import re
from dataclasses import replace
from importlib import import_module
from pkgutil import resolve_name

import pytest
from books import REPOSITORY

from simplexbook.exercises._web.respond import ACTIONS

PINNED = (REPOSITORY / "tests" / "public_api.txt").read_text(encoding="utf-8").splitlines()


@pytest.fixture(scope="module")
def groups():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(REPOSITORY / "benchmarks")
        yield {name: import_module(f"cases.{name}") for name in import_module("cases").GROUPS}


@pytest.fixture(scope="module")
def timed(groups):
    cases = [case for group in groups.values() for case in group.cases(1)]
    return {name for case in cases for name in (case.name, *case.also)}


def test_every_pinned_callable_has_a_case(timed):
    names = [line.partition("(")[0] for line in PINNED if line.startswith("simplexbook.")]
    wanted = {name.removeprefix("simplexbook.") for name in names if callable(resolve_name(name))}
    assert {"softmax", "algebra.Derivation.from_text", "models.ILRClassifier.fit"} <= wanted
    assert wanted - timed == set()


def test_every_command_format_and_request_of_a_page_has_a_case(timed):
    wanted = {line for line in PINNED if re.fullmatch(r"\$ simplexbook \w+( --format \w+)?", line)}
    assert {"$ simplexbook grade", "$ simplexbook build --format pdf"} <= wanted
    assert (wanted | set(ACTIONS)) - timed == set()


def test_the_plain_rivals_give_our_answers_and_another_answer_is_noticed(groups):
    for case in groups["numeric"].cases(1):
        if case.size == "small":
            trial = case.prepare()
            assert trial.rivals
            assert trial.disagreeing() == [], case
    rivals = {"a copy": trial.copy}
    assert replace(trial, rivals=rivals).disagreeing() == ["a copy"]
