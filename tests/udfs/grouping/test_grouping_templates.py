import json
import random

import pytest

from conftest import ROOT
from mdsum_udfs.core.cluster import Document
from mdsum_udfs.grouping.stories import group_articles
from mdsum_udfs.settings import Settings

FAST = Settings(preset="fast")
TEMPLATES = {
    "earnings": "{name} {other} Inc. said on Tuesday that quarterly profit came to ${n}.{m} million, or {k} cents a "
    "share. Analysts surveyed by Zorn Investment Research had expected {m} cents. The maker of tools had sales of "
    "${k}.{n} million in the period, and its shares have {moved} {m} percent this year.",
    "game": "{name} {other} had {n} points and {m} rebounds to lead {town} past {place} {k}-{m} on Friday night. "
    "{town} never trailed after the break and has now won three in a row. Both teams are back in action next week.",
    "obituary": "{name} {other}, {k}, of {town}, passed away on Monday after a short illness. Visitation will be held "
    "on Thursday at Greenlawn Funeral Home. Memorial gifts may be sent to the American Heart Association.",
    "warning": "The National Weather Service in Port Ansel has issued a tornado warning for {town} County until {m} "
    "p.m. A storm near {place} was moving east at {n} mph. Take cover now in a basement or an interior room.",
    "place-only": "The National Weather Service in Port Ansel has issued a frost advisory for {town} County. Tender "
    "plants should be covered overnight, the Farm Bureau said, and the Humane Society wants pets indoors.",
    "draw": "Wednesday's winning Lucky Stars numbers were {n}, {m}, {k}, {o} and {p}, the state lottery said.",
    "german": "Die {name} {other} AG hat im vierten Quartal einen Gewinn von {n} Millionen Euro erzielt, wie sie am "
    "Dienstag in {town} mitteilte. Der Umsatz stieg um {m} Prozent auf {k} Millionen Euro.",
}
FERRY = (
    "At least 14 people died when a ferry capsized off Tolvay Island on Sunday, the coast guard said. "
    "The ferry was carrying 84 passengers from Port Ansel. Captain Ivo Brandt was questioned by the Harbour Police."
)


def filling(template, number):
    chance = random.Random(number)
    names = ["".join(chance.choice("bdfgklmnprst") + chance.choice("aeiou") for _ in range(4)).title() for _ in "1234"]
    figures = dict(zip("nmkop", ((number * step + step // 2) % 211 + 2 for step in (3, 17, 29, 53, 71)), strict=True))
    moved = chance.choice(["risen", "fallen"])
    return template.format(**dict(zip(("name", "other", "town", "place"), names, strict=True)), **figures, moved=moved)


def stories_of(texts, settings=FAST, date="2027-01-05T09:00:00Z"):
    articles = [Document(f"{number:03}", text, date=date) for number, text in enumerate(texts)]
    return sorted([int(each.doc_id) for each in story.documents] for story in group_articles(articles, settings))


@pytest.mark.parametrize("preset", ["default", "fast"])
def test_the_templated_articles_are_fifteen_stories(preset):
    lines = (ROOT / "tests/cases/meaning/templated-articles.jsonl").read_text().splitlines()
    assert len(stories_of([json.loads(line)["text"] for line in lines], Settings(preset=preset))) == 15


@pytest.mark.parametrize("count", [2, 3, 200])
@pytest.mark.parametrize("kind", TEMPLATES)
def test_fillings_of_a_template_stay_apart(kind, count):
    # Two texts that differ in one name among many read as a correction.
    expected = 1 if (kind, count) == ("place-only", 2) else count
    assert len(stories_of([filling(TEMPLATES[kind], number) for number in range(count)])) == expected


@pytest.mark.parametrize("kind", ["earnings", "game", "obituary", "draw"])
def test_fillings_with_no_capitals_stay_apart(kind):
    assert len(stories_of([filling(TEMPLATES[kind], number).lower() for number in range(20)], date=None)) == 20


@pytest.mark.parametrize(
    "version",
    [
        FERRY.replace("14", "9"),
        FERRY.replace("14", "19").replace("84", "86").replace("Sunday", "Monday"),
        FERRY.replace("was questioned", "was not questioned"),
        FERRY.replace("Ivo Brandt", "Ivo Grant"),
        "PORT ANSEL (Reuters) - " + FERRY,
        "By Jane Doe\n\n" + FERRY + " Copyright 2027 Ansel Courier.",
    ],
)
def test_versions_and_syndicated_copies_are_one_story(version):
    others = [filling(TEMPLATES["game"], number) for number in range(2)]
    assert stories_of(["By Tom Roe\n\n" * version.startswith("By") + FERRY, version, *others]) == [[0, 1], [2], [3]]


def test_a_filling_keeps_its_copies_and_its_retelling():
    first, second = (filling(TEMPLATES["earnings"], number) for number in range(2))
    firm = " ".join(first.split()[:2])
    retold = f"Shares in {firm} jumped after the tool maker's quarterly profit beat what analysts expected of {firm}."
    assert stories_of([first, second, first + " All rights reserved.", retold]) == [[0, 2, 3], [1]]
