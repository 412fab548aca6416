"""`report.html`: one page about a run, with no script and nothing to fetch."""

from importlib.resources import files

import jinja2

from mdsum_spark.report import figures, opening, samples, stories
from mdsum_spark.report.direction import direction_of
from mdsum_spark.report.reasons import explain, name_of
from mdsum_spark.report.rejections import read_rejections
from mdsum_spark.report.results import read_results
from mdsum_spark.runs.folder import RunFolder


def render_report(run: RunFolder) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(read_asset), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "number": "{:,}".format,
        "counted": figures.counted,
        "duration": figures.duration,
        "commonest": figures.commonest,
        "direction": direction_of,
        "explained": explain,
        "named": name_of,
    }
    counts, metrics = run.record["counts"], run.metrics or {}
    removals, rejections = samples.read_removals(run), read_rejections(run)
    scores, results = figures.scores(metrics), read_results(run)
    return environment.get_template("report.html").render(
        name=run.folder.name,
        record=run.record,
        counts=counts,
        metrics=metrics,
        came_in=opening.came_in(run.record),
        came_out=list(opening.came_out(counts, scores, results)),
        concerns=list(opening.concerns(run.record, rejections)),
        flow=figures.flow(counts),
        other_counts=figures.other_counts(counts),
        results=results,
        scores=scores,
        gaps=stories.widest_gaps(run),
        leading=stories.leading_stories(run),
        days=stories.articles_a_day(run),
        unsummarized=stories.without_summary(run),
        sizes=samples.read_sizes(run, removals),
        removals=removals,
        cuts=samples.read_cuts(run),
        repeated=samples.read_repeated(run),
        rejections=rejections,
        losses=opening.other_losses(run.record, rejections),
        settings=figures.changed_settings(run.record["settings"]),
        most_rows=samples.MOST_ROWS,
    )


def read_asset(name: str) -> str:
    return (files(__name__) / name).read_text("utf-8")
