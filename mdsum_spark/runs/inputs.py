"""What the paths that a user gives stand for."""

from argparse import Namespace
from collections.abc import Sequence

from mdsum_spark.runs.folder import RunFolder, is_run_folder
from mdsum_udfs.core.storage import Location
from mdsum_udfs.readers.run_folders import stories_in
from mdsum_udfs.readers.source import Source


def corpus_paths(inputs: Sequence[str]) -> list[str]:
    """A run folder stands for the clusters that it holds."""
    paths = []
    for path in inputs:
        if is_run_folder(Location.of(path)):
            path = str(stories_in(RunFolder(path).folder))
        paths.append(path)
    return paths


def other_inputs(arguments: Namespace, sources: Sequence[Source]) -> list[Location]:
    """What a job reads besides its sources, and could not make again: references, and the run that it continues."""
    previous = getattr(arguments, "previous", None)
    return [source.partner for source in sources if source.partner] + ([Location.of(previous)] if previous else [])
