import csv
import json

import pytest

from invented_stories import FOOTER, PLAIN_FOOTER, article, paywall, story
from mdsum_spark import cli
from mdsum_spark.runs.folder import RunFolder


def refine(folder, name, stories, *options):
    source = folder / f"{name}.jsonl"
    source.write_text("\n".join(map(json.dumps, stories)))
    assert cli.main(["refine", str(source), "-o", str(folder / name), "--preset", "fast", *options]) == 0
    return RunFolder(folder / name)


@pytest.mark.slow
def test_an_edited_boilerplate_table_applies_to_a_batch_too_small_to_show_it(spark, tmp_path):
    def with_junk(n):
        return story(f"s{n}", f"{article(n)}\n\n= {FOOTER}\n\n{PLAIN_FOOTER}", article(n, 1), paywall(n))

    first = refine(tmp_path, "first", map(with_junk, range(6)))
    assert first.record["counts"]["removed"] == {"template": 6}
    with (tmp_path / "first" / "boilerplate.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert ["auto", "paragraph", f"'= {FOOTER}", "6"] in rows, "a spreadsheet must not take the text for a formula"

    edited = [["allow", *row[1:]] if row[2] == PLAIN_FOOTER else row for row in rows]
    with (tmp_path / "edited.csv").open("w", newline="") as file:
        csv.writer(file).writerows(edited)
    later = refine(tmp_path, "later", [with_junk(9)], "--boilerplate", str(tmp_path / "edited.csv"))
    (kept,) = later.rows("refined")
    assert [document["text"] for document in kept["documents"]] == [f"{article(9)}\n\n{PLAIN_FOOTER}", article(9, 1)]
    assert [row["reason"] for row in later.rows("removed")] == ["template"]
    assert (tmp_path / "later" / "boilerplate.csv").read_text("utf-8-sig") == (tmp_path / "edited.csv").read_text()


def test_a_wrong_list_fails_before_anything_is_written(example, tmp_path, capsys):
    assert cli.main(["refine", str(example), "-o", str(tmp_path / "out"), "--scraping-errors", "absent.txt"]) != 0
    assert "no such file: absent.txt" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
