"""The few constants of grouping. scripts/bench/grouping_quality.py chooses them again without each set."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Calibration:
    # Similarity. SBERT confirms or weakens what the words show, and adds to it, most of all on a short text.
    meaning_gain: float = 0.5
    meaning_weight: float = 0.165
    short_meaning_weight: float = 0.65
    # Stands in for that where there is no SBERT.
    words_alone: float = 1.45
    # One outlet's articles share its furniture and its town.
    same_outlet: float = 0.7
    # Dates lower the bar, but not for two openings that each have names and none in common.
    other_names: float = 0.7
    # Similarity is divided by one plus this many times the logarithm of the days between.
    fading: float = 0.3

    # The bar that two stories must pass to join. A common date is evidence, so dated articles need less.
    dated_share: float = 0.44
    # With no date, an article has the whole archive to be mistaken for.
    archive_weight: float = 0.056
    # Among look-alikes, being alike says little.
    crowd_weight: float = 0.23
    # Where dates lower the bar, the crowd must do more. A few articles cannot show it, so this much is assumed.
    dated_crowd_weight: float = 0.6
    assumed_crowd: float = 0.28
    # In a week of one kind of news, the rarity of words cannot show what is common. The usual similarity does.
    background_weight: float = 0.95
    # A long text is like many others by chance less often.
    length_power: float = 0.08
    # A much-covered story has many angles, so its parts are less alike. That is forgiven as far as each is coherent.
    size_power: float = 0.095
    coherence_power: float = 0.32


CALIBRATION = Calibration()
