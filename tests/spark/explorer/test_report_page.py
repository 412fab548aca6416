"""The report of a real run."""

from mdsum_spark.report import render_report, samples
from odd_stories import MARKUP


def test_the_report_shows_the_run_with_nothing_to_fetch(page, run):
    page.goto((run.folder / "report.html").uri)
    counts = run.record["counts"]
    for section, text in (
        ("#opening", f"{counts['documents']} articles came in"),
        ("#opening", "1 file could not be read, or not to the end: workbook.xlsx."),
        ("#lost-files", "workbook.xlsx"),
        ("#by-cause tr:first-child", "8 a record must be a JSON object"),
        ("#by-file tr:first-child", "more.jsonl"),
        ("#unsummarized", "nothing-left"),
        ("#stages", f"{counts['kept']} kept"),
        ("#leading tr:first-child", min(run.rows("stories"), key=lambda row: row["rank"])["headline"]),
        ("#days", "with a date"),
        ("#repeated tr:first-child", "We could not find the page"),
        ("#scores", f"{100 * run.metrics['means']['rouge1_f']:.2f}"),
        ("#timings", "refine"),
        *((section, MARKUP) for section in ("#removals", "#repeated", "#rejected")),
    ):
        assert text in " ".join(page.inner_text(section).split())
    assert page.locator("#removals h3").count() == len(counts["removed"])
    assert page.locator("img, script").count() == 0


def test_story_sizes_add_up_and_a_huge_run_is_sampled(run, monkeypatch):
    sizes, counts = samples.read_sizes(run, samples.read_removals(run)), run.record["counts"]
    for stories, total in ((sizes.before, counts["documents"]), (sizes.after, counts["kept"])):
        assert sum(int(label) * count for label, count in zip(sizes.labels, stories, strict=True)) == total
    monkeypatch.setattr(samples, "MOST_ROWS", 3)
    assert "The first 3 stories" in render_report(run)
