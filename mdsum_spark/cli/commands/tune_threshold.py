"""`mdsum tune-threshold`: the similarity at which sentences are best grouped (Huang et al., 3.2.2 and Figure 3)."""

import io
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

from pyspark.sql import DataFrame

from mdsum_spark.cli.commands import add_job_arguments
from mdsum_spark.cli.job import open_job
from mdsum_spark.runs.job import Job
from mdsum_spark.runs.steps.group import group_stories
from mdsum_spark.runs.steps.read import read_corpus
from mdsum_spark.stages.thresholds import judge, mean_curve
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.papers.huang.thresholds import THRESHOLDS, choose_threshold
from mdsum_udfs.settings import Settings
from mdsum_udfs.settings.models import ModelOptions
from mdsum_udfs.settings.reading import ReadingOptions
from mdsum_udfs.settings.text import TextOptions

SECTIONS = (TextOptions, ReadingOptions, ModelOptions)


def add_arguments(parser: ArgumentParser) -> None:
    add_job_arguments(parser)
    parser.add_argument(
        "--thresholds",
        type=_thresholds,
        default=list(THRESHOLDS),
        metavar="A,B,...",
        help="cosine similarities to try (default: 0.1 to 0.9 in steps of 0.05)",
    )


def main(arguments: Namespace, settings: Settings) -> int:
    with open_job(arguments, settings, models=["encoder"]) as job:
        clusters = group_stories(job, read_corpus(job))
        with job.stage("embed and group"):
            choice = publish_thresholds(job, judge(clusters, arguments.thresholds, settings, job.store))
        if choice is None:
            raise UsageError("no cluster's sentences fall into two groups or more at any of these thresholds")
    print(
        "--threshold {threshold:g} is best on both indices together "
        "(Silhouette alone: {best_silhouette:g}; Davies-Bouldin alone: {best_davies_bouldin:g}); "
        "thresholds.png shows them".format(**choice)
    )
    return 0


def publish_thresholds(job: Job, validity: DataFrame) -> dict[str, Any] | None:
    """Publish `validity/`, and the curve with its best threshold if there is one."""
    curve = mean_curve(job.publish("validity", validity))
    if not curve:
        return None
    choice = choose_threshold(curve)
    job.write_json("thresholds.json", choice)
    job.write_bytes("thresholds.png", _plot(choice))
    return choice


def _plot(choice: dict[str, Any]) -> bytes:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.2), layout="constrained")
    titles = {"silhouette": "Silhouette (higher is better)", "davies_bouldin": "Davies-Bouldin (lower is better)"}
    thresholds = [point["threshold"] for point in choice["curve"]]
    for axes, (name, title) in zip(figure.subplots(1, 2), titles.items(), strict=True):
        axes.plot(thresholds, [point[name] for point in choice["curve"]], marker="o", markersize=4)
        axes.axvline(choice["threshold"], color="gray", linestyle="--", label=f"chosen: {choice['threshold']:g}")
        axes.set(title=title, xlabel="cosine similarity threshold")
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False)
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=110)
    return image.getvalue()


def _thresholds(text: str) -> list[float]:
    try:
        values = sorted(set(map(float, text.split(","))))
    except ValueError:
        values = []
    if not values or not all(0 <= value <= 1 for value in values):
        raise ArgumentTypeError(f"{text!r} is not a list of numbers from 0 to 1, with commas between")
    return values
