"""`report.html`: one page about a run, with no script and nothing to fetch."""

from importlib.resources import files

import jinja2

from mdsum_spark.report import figures, samples
from mdsum_spark.report.reasons import explain
from mdsum_spark.runs.folder import RunFolder


def render_report(run: RunFolder) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(read_asset), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"number": "{:,}".format, "compact": figures.compact, "duration": figures.duration}
    removals = samples.read_removals(run)
    return environment.get_template("report.html").render(
        name=run.folder.name,
        record=run.record,
        metrics=run.metrics or {},
        flow=figures.flow(run.record["counts"]),
        other_counts=figures.other_counts(run.record["counts"]),
        scores=figures.scores(run.metrics or {}),
        settings=figures.changed_settings(run.record["settings"]),
        removals=removals,
        removed=figures.commonest(run.record["counts"].get("removed", {})),
        explain=explain,
        repeated=samples.read_repeated(run),
        sizes=samples.read_sizes(run, removals),
        rejected=samples.read_rejected(run),
        most_rows=samples.MOST_ROWS,
    )


def read_asset(name: str) -> str:
    return (files(__name__) / name).read_text("utf-8")
