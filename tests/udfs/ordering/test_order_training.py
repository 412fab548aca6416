import itertools
import json
from dataclasses import replace
from random import Random

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import safetensors.torch
import torch
from tokenizers import Tokenizer

from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import Location
from mdsum_udfs.models import pair_scorer
from mdsum_udfs.ordering.pairs import reference_sentences, training_pairs
from mdsum_udfs.ordering.training import trainer as training
from mdsum_udfs.ordering.training.batches import batches_of, windows
from mdsum_udfs.ordering.training.checkpoints import State, load_checkpoint, save_checkpoint
from mdsum_udfs.ordering.training.network import log_odds, start_model
from mdsum_udfs.ordering.training.recipes import RECIPES, recipe_of
from mdsum_udfs.ordering.training.trainer import Trainer
from mdsum_udfs.settings import Settings
from order_models import STORED_CHECKPOINT, STORED_MODEL, week, write_untrained_bert

TOKENIZER = STORED_MODEL / "tokenizer.json"


def rows_of(seeds):
    return [
        {"first": first, "second": second, "later": None, "unrelated": week(-seed)[0]}
        for seed in seeds
        for first, second in itertools.pairwise(week(seed))
    ]


def table_of(folder, rows, files=1):
    folder.mkdir()
    for number, part in enumerate(np.array_split(rows, files)):
        pq.write_table(pa.Table.from_pylist(list(part)), folder / f"part-{number}.parquet")
    return Location.of(folder)


def ignore(status):
    pass


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    base = write_untrained_bert(tmp_path_factory.mktemp("bert"))
    return Settings(base_model=base, learning_rate=0.01, epochs=3, device="cpu", precision="float32")


def test_pairs_are_consecutive_and_never_span_a_caption_or_two_documents():
    first, second = week(1), week(2)
    caption = "Cars wait at the bridge. (Photo: Ines Calloway/Courier)"
    cluster = Cluster.from_texts(["\n\n".join([*first[:2], caption, *first[2:]]), " ".join(second)])
    pairs = list(training_pairs(cluster, Settings()))
    expected = [*itertools.pairwise(first[:2]), *itertools.pairwise(first[2:]), *itertools.pairwise(second)]
    assert [(pair.first, pair.second) for pair in pairs] == expected
    assert pairs[-2].later == second[4]
    assert pairs[-1].later is None


def test_the_dash_that_opens_a_reference_is_dropped():
    assert reference_sentences("– The ferry sailed. It was late.", "en") == ["The ferry sailed.", "It was late."]


def test_the_paper_preset_trains_as_the_paper_does():
    recipe = recipe_of(Settings(preset="paper"))
    assert (recipe.base_model, recipe.batch_size, recipe.epochs) == ("google-bert/bert-base-uncased", 32, 5)


def test_each_true_pair_shares_its_batch_with_its_inversion_and_an_unrelated_sentence():
    tokenizer = Tokenizer.from_file(str(TOKENIZER))
    rows = rows_of(range(1, 9))
    batches = batches_of(rows, tokenizer, RECIPES["paper"], Random(0))
    texts = [tokenizer.decode(ids) for batch in batches for ids in batch.ids.tolist()]
    found = {tuple(texts[start : start + 3]) for start in range(0, len(texts), 3)}
    sides = (("first", "second"), ("second", "first"), ("first", "unrelated"))
    assert found == {tuple(tokenizer.decode(tokenizer.encode(row[a], row[b]).ids) for a, b in sides) for row in rows}
    assert max(len(batch.ids) for batch in batches) <= 32
    assert batches[0].true_row[:6].tolist() == [0, 0, 0, 3, 3, 3]


def test_windows_do_not_depend_on_how_many_files_hold_the_pairs(tmp_path):
    rows = rows_of(range(600))
    one, seven = (list(windows(table_of(tmp_path / str(files), rows, files))) for files in (1, 7))
    assert one == seven
    assert [row for window in seven for row in window] == rows


def test_the_shortened_forward_pass_equals_that_of_transformers(tmp_path):
    model, _ = start_model(replace(RECIPES["compact"], base_model=write_untrained_bert(tmp_path, layers=8)))
    rows = [*rows_of([1]), {"first": "The bank.", "second": "On Friday.", "later": None, "unrelated": None}]
    (batch,) = batches_of(rows, Tokenizer.from_file(str(TOKENIZER)), RECIPES["paper"], Random(0))
    ids, segments, mask = map(torch.from_numpy, batch[:3])
    logits = model(input_ids=ids, token_type_ids=segments, attention_mask=mask).logits
    assert model.config.num_hidden_layers == 6
    torch.testing.assert_close(log_odds(model, batch), logits[:, 0] - logits[:, 1], atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    ("recipe", "precision"), [("compact", "float32"), pytest.param("paper", "bfloat16", marks=pytest.mark.slow)]
)
def test_a_model_learns_the_order_of_pairs_that_it_never_saw(settings, tmp_path, recipe, precision):
    trainer = Trainer(replace(settings, recipe=recipe, precision=precision))
    held_out = table_of(tmp_path / "held-out", rows_of(range(1000, 1050)))
    before = np.mean(trainer.validate(held_out))
    trainer.fit(table_of(tmp_path / "train", rows_of(range(250))), Location.of(tmp_path / "checkpoint"), ignore)
    assert before < 0.75
    assert np.mean(trainer.validate(held_out)) > 0.9


def test_albert_learns_order_from_a_few_pairs_and_only_in_its_head(tmp_path, monkeypatch):
    monkeypatch.setitem(RECIPES, "albert", replace(RECIPES["albert"], most_pairs=40))
    trainer = Trainer(Settings(recipe="albert", device="cpu", precision="float32"))
    before = {name: weights.clone() for name, weights in trainer.model.named_parameters()}

    def stories(seeds):
        sentences = (week(seed)[0] for seed in seeds)
        return [
            {"first": text.replace("The", "A"), "second": "It gave no reason.", "later": None, "unrelated": None}
            for text in sentences
        ]

    trainer.fit(table_of(tmp_path / "train", stories(range(200))), Location.of(tmp_path / "checkpoint"), ignore)
    assert 40 <= trainer.state.pairs < 50
    assert np.mean(trainer.validate(table_of(tmp_path / "held-out", stories(range(1000, 1020))))) > 0.9
    changed = {name for name, weights in trainer.model.named_parameters() if not weights.equal(before[name])}
    assert {name.split(".")[-2] for name in changed} == {"pooler", "classifier"}


def test_a_resumed_training_ends_with_the_weights_of_an_unbroken_one(settings, tmp_path, monkeypatch):
    settings, pairs = replace(settings, recipe="paper", epochs=2), table_of(tmp_path / "train", rows_of(range(12)))
    unbroken = Trainer(settings)
    unbroken.fit(pairs, Location.of(tmp_path / "unbroken"), ignore)

    def stop_in_second_epoch(status):
        if status.done > 0.6:
            raise KeyboardInterrupt

    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        Trainer(settings).fit(pairs, Location.of(tmp_path / "broken"), stop_in_second_epoch)
    resumed, reports = Trainer(settings), []
    resumed.fit(pairs, Location.of(tmp_path / "broken"), reports.append)
    assert 0 < len(reports) < unbroken.state.steps / 2
    torch.testing.assert_close(resumed.model.state_dict(), unbroken.model.state_dict(), atol=0, rtol=0)


def test_training_stops_when_its_time_is_spent(settings, tmp_path, monkeypatch):
    trainer = Trainer(replace(settings, minutes=0.1, epochs=100))
    monkeypatch.setattr(training, "time", type("Clock", (), {"monotonic": itertools.count().__next__}))
    trainer.fit(table_of(tmp_path / "train", rows_of(range(50))), Location.of(tmp_path / "checkpoint"), ignore)
    assert trainer.state.steps == 6


def test_pairs_that_are_all_too_long_are_refused(settings, tmp_path):
    pairs = table_of(tmp_path / "train", [{"first": "bank " * 90, "second": "on", "later": None, "unrelated": None}])
    with pytest.raises(UsageError, match="no two consecutive sentences"):
        Trainer(settings).fit(pairs, Location.of(tmp_path / "checkpoint"), ignore)


def test_a_base_that_is_no_bert_is_refused(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
    with pytest.raises(UsageError, match="must be a BERT"):
        Trainer(Settings(base_model=str(tmp_path)))


def test_the_stored_model_of_format_1_still_orders():
    assert json.loads((STORED_MODEL / "config.json").read_text())["mdsum"]["format"] == 1
    pairs = list(itertools.pairwise(week(5000)))
    score = pair_scorer(Settings(order_model=str(STORED_MODEL)))
    assert (score(pairs) > score([pair[::-1] for pair in pairs])).all()


def test_the_stored_checkpoint_of_format_1_opens_and_a_later_format_is_refused(settings, tmp_path):
    model, _ = start_model(recipe_of(settings))
    optimizer = torch.optim.AdamW(model.parameters())
    assert load_checkpoint(Location.of(STORED_CHECKPOINT), model, optimizer).epoch == 3
    finished = safetensors.torch.load_file(STORED_MODEL / "model.safetensors")
    assert model.cls.seq_relationship.weight.equal(finished["cls.seq_relationship.weight"])
    save_checkpoint(Location.of(tmp_path / "later"), model, optimizer, State(version=2))
    with pytest.raises(UsageError, match="has format 2"):
        load_checkpoint(Location.of(tmp_path / "later"), model, optimizer)
