"""Each benchmark: the page with its figures, its commands, and about how long they take on two cores."""

from typing import NamedTuple

# Under DATA. The labelled stories and the saved pages are also read from `{data}`, by the same layout.
LAYOUT = {
    "dev": "multinews/dev.jsonl",
    "corpus": "multinews-corpus",
    "multiling": "multiling2011/clusters.jsonl",
    "basil": "basil-articles.jsonl",
    "neus": "neus.jsonl.gz",
    "shootings": "stories/shootings.jsonl.gz",
    "headlines": "stories/headlines.jsonl.gz",
    "outlets": "news-pages/outlets-expected.jsonl.gz",
    "nltk": "nltk_data.tar.xz",  # for the peers, unless NLTK has its data already
}


class Size:
    """A command is a script of this folder, or `mdsum`. The last prints the figures, and the others prepare for it."""

    def __init__(self, minutes: float, *commands: str, note: str = "") -> None:
        self.minutes, self.commands, self.note = minutes, commands, note


class Entry(NamedTuple):
    page: str
    usual: Size | None
    full: Size | None = None  # where the published size does not fit into the hour


ENTRIES = {
    "jobs": Entry(
        "benchmarks.md",
        Size(6, "speed.py {dev} --corpus {corpus} --published small", note="The small inputs only."),
        Size(45, "speed.py {dev} --corpus {corpus} --published small large"),
    ),
    "scale": Entry("clusters.md", None, Size(30, "scale.py {dev}")),
    "paper": Entry(
        "benchmarks.md",
        Size(
            4,
            "vary.py {dev} 120 {out}/sample.jsonl",  # its first pass over the stories changes no word
            "paper_speed.py {out}/sample.jsonl --sample 12",
            note="On the first 120 stories of dev, where the start weighs more.",
        ),
        Size(
            20,
            "vary.py {dev} 5000 {out}/varied.jsonl",
            # A model's speed does not depend on how long it was trained.
            "mdsum train-order {dev} -o {out}/compact --minutes 1 --overwrite",
            "paper_speed.py {dev} --sample 24 --order-model {out}/compact --many {out}/varied.jsonl",
        ),
    ),
    "encoder": Entry("benchmarks.md", Size(1.5, "encoder.py {dev}")),
    "shortcuts": Entry("benchmarks.md", Size(5, "shortcuts.py {dev}")),
    "reproduction": Entry("reproduction.md", None, Size(30, "mdsum reproduce {dev} -o {out}/paper --overwrite")),
    "baselines": Entry("baselines.md", Size(4, "baselines.py {dev}")),
    "coverage": Entry(
        "coverage.md",
        Size(0.5, "coverage_quality.py {dev} --multilingual {multiling}"),
        Size(5, "coverage_quality.py {dev} --multilingual {multiling} --folds 10"),
    ),
    "coverage-speed": Entry("coverage.md", Size(2, "coverage_speed.py {dev}")),
    "summary-defects": Entry("summaries.md", Size(2.5, "summary_defects.py {dev} {shootings} {neus}")),
    "sentence-types": Entry("paragraph-clusters.md", Size(0.2, "sentence_types.py {dev} {basil}")),
    "rouge": Entry("evaluation.md", Size(1.3, "rouge_speed.py {corpus}")),
    "noise": Entry(
        "refinement.md",
        Size(
            3,
            "mdsum refine {corpus} -o {out}/refined --overwrite",
            "refinement_quality.py {out}/refined {corpus}/val-0.parquet",
        ),
    ),
    "duplicates": Entry(
        "refinement.md",
        Size(2, "duplicates.py compare {corpus} {dev} --peer-every 6"),
        Size(7, "duplicates.py compare {corpus} {dev}"),
    ),
    "duplicates-scale": Entry("refinement.md", Size(2.5, "duplicates.py scale {corpus}")),
    "grouping": Entry("grouping.md", Size(2.5, "grouping_quality.py {data} --leave-out")),
    "grouping-scale": Entry("grouping.md", Size(4.5, "grouping_scale.py {corpus}")),
    "daily": Entry("daily.md", Size(4.5, "daily_replay.py {shootings}")),
    "readers": Entry("formats.md", Size(1.5, "reading_speed.py {basil}")),
    "languages": Entry(
        "languages.md",
        Size(
            0.5, "languages.py --outlets {outlets} --multilingual {multiling} --headlines {headlines} --english {dev}"
        ),
    ),
    "extraction": Entry("web-pages.md", None, Size(15, "extraction.py quality {data}")),
    "extraction-speed": Entry("web-pages.md", Size(3.5, "extraction.py speed {data}")),
    "archives": Entry(
        "web-pages.md",
        Size(2.3, "archives.py {data} --pages 2000", note="On a tenth of the pages, where Spark's start weighs more."),
        Size(17, "archives.py {data}"),
    ),
    "explorer": Entry("explorer.md", Size(1.2, "explorer_latency.py --synthetic 50000")),
    "explorer-scale": Entry("explorer.md", None, Size(8, "explorer_latency.py --synthetic 1000000 --sentences 2")),
}
