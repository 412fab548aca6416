import dataclasses

import pytest

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.settings import Preset, Settings, choices_of, options_of


def test_a_preset_fills_only_what_is_left_out():
    settings = Settings(preset="paper", order="random")
    assert (settings.method, settings.order) == ("synonym-graph", "random")
    with pytest.raises(dataclasses.FrozenInstanceError):
        settings.order = "position"


def test_text_from_a_flag_becomes_the_options_type():
    settings = Settings(words="100", threshold="0.5", parts_of_speech="noun, verb", query="null")
    assert (settings.words, settings.threshold, settings.query) == (100, 0.5, "null")
    assert settings.parts_of_speech == ("noun", "verb")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"word": 5}, "did you mean 'words'"),
        ({"words": 0}, "--words must be at least 1"),
        ({"words": True}, "--words cannot be True"),
        ({"threshold": "nan"}, "--threshold must be at least"),
        ({"method": "best"}, "choose from coverage"),
        ({"preset": "slow"}, "choose from default"),
        ({"words": 5, "sentences": 2}, "only one of"),
        ({"encoding": "runes"}, "no such encoding"),
    ],
)
def test_a_wrong_option_names_its_cause(options, cause):
    with pytest.raises(UsageError, match=cause):
        Settings.of(**options)


@pytest.mark.parametrize("preset", choices_of(Preset))
def test_every_preset_is_valid(preset):
    assert Settings(**dataclasses.asdict(Settings(preset=preset))) == Settings(preset=preset)


def test_no_two_sections_declare_one_option():
    names = [name for section in Settings.__bases__ for name in options_of(section)]
    assert len(names) == len(set(names))
