"""`mdsum train-order`: Spark builds the pairs, and the driver trains on them."""

import tempfile
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from mdsum_spark.cli.commands import add_job_arguments
from mdsum_spark.cli.job import open_job
from mdsum_spark.runs import progress
from mdsum_spark.runs.job import Job
from mdsum_spark.runs.steps.group import group_stories
from mdsum_spark.runs.steps.read import read_corpus
from mdsum_spark.stages.order_pairs import order_pairs
from mdsum_udfs.core.storage import Location
from mdsum_udfs.evaluation.statistics import interval
from mdsum_udfs.ordering.training.batches import count_pairs
from mdsum_udfs.settings import Settings
from mdsum_udfs.settings.models import ModelOptions
from mdsum_udfs.settings.order_training import OrderTrainingOptions
from mdsum_udfs.settings.reading import ReadingOptions
from mdsum_udfs.settings.text import TextOptions

if TYPE_CHECKING:
    from mdsum_udfs.ordering.training.trainer import Status

SECTIONS = (OrderTrainingOptions, ReadingOptions, TextOptions, ModelOptions)

add_arguments = add_job_arguments


def main(arguments: Namespace, settings: Settings) -> None:
    with open_job(arguments, settings) as job:
        # Here, so that a mistake in the command is reported without the wait for torch.
        from mdsum_udfs.ordering.training.trainer import Trainer

        trainer = Trainer(settings)
        tables = _write_pairs(job)
        job.counts["pairs"] = {split: count_pairs(table) for split, table in tables.items()}
        trainer.fit(tables["train"], job.work / "checkpoint.safetensors", _report)
        progress.report(None)
        job.counts["pairs_learnt_from"] = trainer.state.pairs
        with job.stage("validate"):
            outcomes = trainer.validate(tables["validation"])
        accuracy = interval(outcomes, settings.seed) if outcomes else None
        with tempfile.TemporaryDirectory() as folder:
            trainer.save(Path(folder))
            job.write_folder(Path(folder))
        record = {
            "recipe": asdict(trainer.recipe),
            "device": str(trainer.model.device),
            "precision": trainer.precision,
            "steps": trainer.state.steps,
            "seconds": round(trainer.state.seconds, 1),
            "validation_pairs": len(outcomes),
            "validation_accuracy": asdict(accuracy) if accuracy else None,
        }
        job.write_json("training.json", record)
    if accuracy:
        print(
            f"The model prefers the true order of {accuracy.mean:.1%} ({accuracy.low:.1%} to {accuracy.high:.1%}) "
            f"of {len(outcomes):,} held-out pairs."
        )


def _write_pairs(job: Job) -> dict[str, Location]:
    clusters = group_stories(job, read_corpus(job))
    with job.stage("pairs"):
        pairs = job.store.keep("pairs", order_pairs(clusters, job.settings))
        for split in ("train", "validation"):
            job.store.keep(split, pairs.where(pairs.split == split).orderBy("shuffle"))
    return {split: job.store.folder / split for split in ("train", "validation")}


def _report(status: "Status") -> None:
    remark = f"{status.pairs:,} pairs, lately {status.accuracy:.1%} in order"
    progress.report(progress.Status("train", status.done, status.seconds, status.seconds, remark))
