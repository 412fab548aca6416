"""One module a command: `SECTIONS` (its options), `add_arguments(parser)` and `main(arguments, settings)`."""

import argparse

COMMANDS = {
    "run": "the whole pipeline: read, group, refine, summarize, and evaluate where there are references",
    "refine": "remove duplicates and junk",
    "group": "put loose articles into stories",
    "summarize": "summarize clusters as they are",
    "evaluate": "score a run or any system's predictions, or compare several",
    "show": "print a run's overview, or one story's summary with its sources",
    "serve": "explore a run in the browser",
    "tune-threshold": "choose the similarity at which sentences are grouped",
    "train-salience": "learn from references what the coverage method should cover",
    "train-order": "train a model that orders sentences",
    "coherence": "measure how well each orderer orders",
    "rating": "export a blind rating sheet, or tally a filled one",
    "reproduce": "rebuild the tables of Huang et al.",
    "reproduce-ntcir": "rebuild the tables of the NTCIR-4 paper",
}


def add_job_arguments(parser: argparse.ArgumentParser, inputs: str = "files, folders or globs") -> None:
    """The arguments that `job.open_job` reads."""
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help=inputs)
    parser.add_argument("-o", "--output", required=True, metavar="OUT", help="folder for the results")
    parser.add_argument("--overwrite", action="store_true", help="replace a finished run in OUT")
    parser.add_argument("--format", choices=("parquet", "jsonl", "csv"), default="parquet", help="of the tables")
    spark = parser.add_argument_group("Spark")
    spark.add_argument("--master", metavar="URL", help="default: all local cores")
    spark.add_argument("--conf", type=_spark_option, action="append", default=[], metavar="KEY=VALUE")
    spark.add_argument("--jars", help="JAR files, with commas between")


def _spark_option(text: str) -> tuple[str, str]:
    key, has_value, value = text.partition("=")
    if not has_value:
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    return key, value
