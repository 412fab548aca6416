"""What the paths that a user gives stand for."""

from collections.abc import Sequence

from mdsum_spark.runs.folder import RunFolder, is_run_folder
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import Location


def corpus_paths(inputs: Sequence[str]) -> list[str]:
    """A run folder stands for the clusters that it holds."""
    paths = []
    for path in inputs:
        if is_run_folder(Location.of(path)):
            run = RunFolder(path)
            if run.stories is None:
                raise UsageError(f"{path} is a run with no clusters in it")
            path = str(run.folder / run.stories)
        paths.append(path)
    return paths
