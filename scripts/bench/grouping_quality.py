"""B-cubed of story grouping on labelled sets, and on each set with the constants chosen again without it."""

import argparse
import random
from dataclasses import asdict, replace
from pathlib import Path
from statistics import mean

from harness import print_table
from labelled import b_cubed, rows_of
from mdsum_udfs.core.cluster import Document
from mdsum_udfs.grouping.blocks import story_ids
from mdsum_udfs.grouping.calibration import CALIBRATION, Calibration
from mdsum_udfs.grouping.stories import nodes_of
from mdsum_udfs.settings import Settings

NOISE_VOTES = 3
NEUS_STORIES = 500
# The search moves one constant at a time by this factor.
STEP = 1.3


def labelled_sets(data: Path) -> dict[str, list[dict]]:
    sets = {name: rows_of(data / f"stories/{name}.jsonl.gz") for name in ("shootings", "headlines", "world")}
    sets["BASIL"] = [row | {"true_story": row["true_event"]} for row in rows_of(data / "basil-articles.jsonl")]
    sets["Multi-News"] = [
        {"text": text, "true_story": cluster["id"]}
        for cluster in rows_of(data / "multinews/dev.jsonl")
        for text, votes in zip(cluster["documents"], cluster["noise_votes"], strict=True)
        if votes is not None and votes < NOISE_VOTES
    ]
    stories = enumerate(rows_of(data / "neus.jsonl.gz")[:NEUS_STORIES])
    sets["NeuS"] = [row | {"true_story": number} for number, story in stories for row in story["documents"]]
    return sets


class Trial:
    """One set, described once, to be grouped with any constants."""

    def __init__(self, rows: list[dict], settings: Settings) -> None:
        # The given ids and their order would name the story.
        rows = random.Random(0).sample(rows, len(rows))
        fields = "text", "title", "date", "url", "source"
        articles = [Document(str(number), *map(row.get, fields)) for number, row in enumerate(rows)]
        self.true = {str(number): row["true_story"] for number, row in enumerate(rows)}
        self.nodes, self.settings, self.scores = nodes_of(articles, settings), settings, {}

    def score(self, **constants: float) -> tuple[float, float, float]:
        key = tuple(sorted(constants.items()))
        if key not in self.scores:
            similarity = constants.pop("story_similarity", self.settings.story_similarity)
            settings = replace(self.settings, story_similarity=similarity)
            ids = story_ids(self.nodes, len(self.nodes), settings, calibration=Calibration(**constants))
            found = {copy.doc_id: ids[node["node"]] for node in self.nodes for copy in node["copies"]}
            self.scores[key] = b_cubed(found, self.true)
        return self.scores[key]


def choose_constants(trials: list[Trial]) -> dict[str, float]:
    """Those with the best mean F1 that a search from the shipped ones finds."""
    best = asdict(CALIBRATION) | {"story_similarity": Settings().story_similarity}
    for name in [name for name in best if name != "words_alone"]:
        tried = [best | {name: best[name] * factor} for factor in (1, STEP, 1 / STEP)]
        best = max(tried, key=lambda constants: mean(trial.score(**constants)[2] for trial in trials))
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder of stories/, multinews/, basil-articles.jsonl, neus.jsonl.gz")
    parser.add_argument("--leave-out", action="store_true", help="also choose the constants without each set")
    arguments = parser.parse_args()
    sets = labelled_sets(arguments.data)
    trials = {name: Trial(rows, Settings()) for name, rows in sets.items()}
    table = []
    for name, trial in trials.items():
        figures = [*trial.score(), Trial(sets[name], Settings(preset="fast")).score()[2]]
        if arguments.leave_out:
            others = [other for other in trials.values() if other is not trial]
            figures.append(trial.score(**choose_constants(others))[2])
        table.append([name, len(sets[name]), *(f"{figure:.3f}" for figure in figures)])
    print_table(["Set", "Articles", "Precision", "Recall", "F1", "Fast"] + ["Left out"] * arguments.leave_out, table)


if __name__ == "__main__":
    main()
