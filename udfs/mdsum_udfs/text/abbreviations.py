"""English words whose full stop need not end a sentence, and words that show that it did."""

from mdsum_udfs.text import word_set
from mdsum_udfs.text.words import MONTHS, WEEKDAYS

# A name or an example follows these, so they never end a sentence.
TITLES = word_set(
    """mr mrs ms mx messrs dr drs prof sen sens rep reps gov govs gen lt col maj capt sgt cpl
    pvt pfc spc adm cmdr cdr brig det insp supt atty pres sec rev fr msgr hon amb asst ofc
    mt ft v vs e.g i.e cf viz approx"""
)

# These may stand last in a sentence: only the word after them can tell.
AMBIGUOUS = word_set(
    """inc corp co cos ltd llc plc bros jr sr esq etc al st ave blvd rd hwy dept univ assn est ph.d
    jan feb aug sept sep oct nov dec apr jun jul tues thurs fri lb lbs oz sq
    ala ariz ark calif colo conn del fla ga ind kan kans ky la md mich minn mo mont neb nev okla
    ore pa tenn tex va vt wis wisc wyo w.va"""
)

# Abbreviations only when capitalized ("Mass." but not "mass.").
AMBIGUOUS_CAPITALIZED = word_set("ill mass miss wash mar sat sun mon wed")

BEFORE_NUMBERS = word_set("no nos vol vols pp fig figs art ch op ca mar")

STARTERS = word_set(
    """the a an he she it they we i you this that these those there his her its their our my but
    however meanwhile when while after although if so yet now then what who why how some many
    most both according in on at as for one no police officials authorities
    since because despite during until unless once upon with without within under among by from
    also still instead later earlier soon shortly here where such each every several another other
    others neither nobody everyone anyone someone none"""
)

# Without capitals, most of those words also continue sentences ("the u.s. in may").
LOWER_CASE_STARTERS = word_set("he she they we however meanwhile")


# These close a noun phrase, so a capital after them starts a sentence unless a longer name goes on.
PLACES = word_set("u.s u.s.a u.k u.n e.u u.a.e d.c")
COMPANIES = word_set("inc corp ltd llc plc")
NAME_GOES_ON = word_set(
    """senate senator senators congress congressman congresswoman house capitol constitution government
    administration president ambassador embassy consulate mission secretary attorney attorneys treasury
    mint census customs court courts marshal marshals army navy marine marines military forces open
    amateur masters championship championships olympic olympics soccer steel bank airways midwest
    northeast northwest southeast southwest south west east north pacific atlantic arctic gulf
    internet catholic catholics jewish jews muslim muslims christian christians hispanic hispanics
    latino latinos black asian democratic republican parliament commission council charter
    chairman chairwoman chief founder director"""
)
TIMES_OF_DAY = word_set("a.m p.m")
# What a time of day goes on with.
DAYS_AND_ZONES = word_set(
    "christmas easter thanksgiving halloween election new eastern central mountain pacific mass"
).union(WEEKDAYS, (f"{day}s" for day in WEEKDAYS), MONTHS)


def titles(language: str) -> frozenset[str]:
    """Only English has a list: libraries know the titles of other languages."""
    return TITLES if language == "en" else frozenset()
