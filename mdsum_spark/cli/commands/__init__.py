"""One module a command: `SECTIONS` (its options), `add_arguments(parser)` and `main(arguments, settings)`."""

import argparse
from typing import NamedTuple


class Command(NamedTuple):
    kind: str
    purpose: str
    everyday: str | None = None  # the options that fit `--help` on one screen; None shows all


_EVERYDAY, _TRAINING, _PAPERS = "Everyday", "Training", "The papers' experiments"
_JOB = "--config --format --overwrite --master"
_SUMMARY = "--preset --method --words --sentences --query --language"

COMMANDS = {
    "run": Command(
        _EVERYDAY, "read, group, refine, summarize and evaluate an archive", f"--previous {_SUMMARY} --rule {_JOB}"
    ),
    "group": Command(
        _EVERYDAY, "put loose articles into stories", f"--previous --preset --story-days --language {_JOB}"
    ),
    "refine": Command(
        _EVERYDAY, "remove copies and junk", f"--preset --rule --boilerplate --min-documents --language {_JOB}"
    ),
    "summarize": Command(
        _EVERYDAY,
        "print the stories of a small input, or with -o summarize any as it is",
        f"--output {_SUMMARY} --rule {_JOB}",
    ),
    "evaluate": Command(
        _EVERYDAY,
        "score a run or any system's predictions, or compare several",
        f"--references --rouge --metrics --split --language {_JOB}",
    ),
    "show": Command(_EVERYDAY, "print a run's overview, or one story with its sources"),
    "serve": Command(_EVERYDAY, "explore a run in the browser"),
    "export": Command(_EVERYDAY, "write a run's articles, stories or scores for other tools"),
    "train-salience": Command(_TRAINING, "learn from references what a summary should cover", f"--max-clusters {_JOB}"),
    "train-order": Command(_TRAINING, "train a model that orders sentences", f"--recipe --minutes --device {_JOB}"),
    "tune-threshold": Command(
        _TRAINING, "choose the similarity at which sentences are grouped", f"--thresholds {_JOB}"
    ),
    "reproduce": Command(_PAPERS, "rebuild the tables of Huang et al.", f"--scraping-errors {_JOB}"),
    "reproduce-ntcir": Command(_PAPERS, "rebuild the tables of the NTCIR-4 paper", _JOB),
    "coherence": Command(
        _PAPERS, "measure how well each orderer orders", f"--order-model --pretrained --sample {_JOB}"
    ),
    "rating": Command(_PAPERS, "export a blind rating sheet, or tally a filled one"),
}


def add_job_arguments(
    parser: argparse.ArgumentParser, inputs: str = "files, folders or globs", *, can_print: bool = False
) -> None:
    """The arguments that `job.open_job` reads. A command that `can_print` needs no output, and reads standard input."""
    parser.add_argument("inputs", nargs="*" if can_print else "+", metavar="INPUT", help=inputs)
    parser.add_argument("-o", "--output", required=not can_print, metavar="OUT", help="folder for the results")
    parser.add_argument("--overwrite", action="store_true", help="replace a finished run in OUT")
    parser.add_argument(
        "--format", choices=("parquet", "jsonl", "csv"), default=None if can_print else "parquet", help="of the tables"
    )
    spark = parser.add_argument_group("Spark")
    spark.add_argument("--master", metavar="URL", help="Spark's master (default: all local cores)")
    spark.add_argument(
        "--conf", type=_spark_option, action="append", default=[], metavar="KEY=VALUE", help="a Spark option"
    )
    spark.add_argument("--jars", help="JAR files, with commas between")


def _spark_option(text: str) -> tuple[str, str]:
    key, has_value, value = text.partition("=")
    if not has_value:
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    return key, value
