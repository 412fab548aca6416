"""`mdsum evaluate`: scores one system, or compares several."""

from argparse import ArgumentParser, Namespace

from mdsum_spark.cli.commands import add_job_arguments
from mdsum_spark.cli.job import open_job
from mdsum_spark.runs.folder import RunFolder, is_run_folder
from mdsum_spark.runs.inputs import corpus_paths
from mdsum_spark.runs.steps.evaluate import score_systems
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import Location, is_remote
from mdsum_udfs.evaluation.inputs import Input, RunInput, open_predictions, open_references
from mdsum_udfs.readers.files import find_sources
from mdsum_udfs.settings import Settings, options_of
from mdsum_udfs.settings.evaluation import EvaluationOptions, PredictionOptions
from mdsum_udfs.settings.paragraphs import ExtractOptions
from mdsum_udfs.settings.reading import ReadingOptions
from mdsum_udfs.settings.text import TextOptions

SECTIONS = (EvaluationOptions, ExtractOptions, PredictionOptions, ReadingOptions, TextOptions)


def add_arguments(parser: ArgumentParser) -> None:
    add_job_arguments(parser, "one for each system: a run folder, a table, or a text file with a summary a line")
    parser.add_argument(
        "--references",
        nargs="+",
        action="extend",
        default=[],
        metavar="PATH",
        help="a table or a text file for each set of references (default: those in an INPUT)",
    )


def main(arguments: Namespace, settings: Settings) -> int:
    names, reference_paths = arguments.inputs, arguments.references
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise UsageError(f"{repeated} is given twice")
    if len(names) > 1 and settings.split is None:
        # Otherwise a system would gain or lose by where it breaks its lines.
        settings = Settings.of(settings, split="sentences")
    # The job checks and fingerprints every file that is read.
    arguments.inputs = [*names, *reference_paths]
    if not any(map(is_remote, arguments.inputs)):
        _open(names, reference_paths, settings)  # so that a wrong column fails before Spark starts
    with open_job(arguments, settings, reads_corpus=False) as job:
        metrics, rows = score_systems(job, names, *_open(names, reference_paths, settings))
        if metrics is None:
            raise UsageError("no prediction has a reference: give --references")
        job.counts["not_scored"] = rows - metrics["count"]
    if metrics.get("redundancy", {}).get("mean"):
        print("redundancy: mean {mean:.2f}, max {max:.2f}".format(**metrics["redundancy"]))
    print(f"signature: {metrics['signature']}")
    return 0


def _open(
    names: list[str], reference_paths: list[str], settings: Settings
) -> tuple[list[Input], list[Input], RunInput | None]:
    systems = [open_predictions(_table_of(name), settings, has_references=bool(reference_paths)) for name in names]
    references = [open_references(path, settings) for path in reference_paths]
    holder = next((each for each in (*references, *systems) if each.reference_keys), None)
    if not (holder or settings.extracts or settings.answers):
        raise UsageError(f"{names[0]} holds no references: give --references, or name a column with --summary-column")
    run = next((name for name in names if is_run_folder(Location.of(name))), None)
    without_ids = next((each for each in (*references, *systems) if not each.id_key), None)
    # A table of references gives both ids and an order. A run gives no order, and a text file no ids.
    holder = holder or systems[0]
    if not (run and without_ids and (holder.is_run or holder.is_lines)):
        return systems, references, None
    try:
        return systems, references, _input_of(RunFolder(run))
    except UsageError as error:
        if holder.is_lines:  # its line numbers may be the run's ids
            return systems, references, None
        raise UsageError(
            f"{without_ids.path} has no ids, so it follows the order of the input of {run}, which cannot be read "
            f"({error}): give that input as --references"
        ) from None


def _input_of(run: RunFolder) -> RunInput:
    paths = run.record.get("input_locations") or run.record["inputs"]
    reading = {name: value for name, value in run.record["settings"].items() if name in options_of(ReadingOptions)}
    return RunInput(f"the input of {run.folder}", find_sources(corpus_paths(paths)), Settings.of(**reading))


def _table_of(path: str) -> str:
    if not is_run_folder(Location.of(path)):
        return path
    run = RunFolder(path)
    if not run.has("summaries"):
        raise UsageError(f"{path} is a run with no summaries in it")
    return str(run.folder / "summaries")
