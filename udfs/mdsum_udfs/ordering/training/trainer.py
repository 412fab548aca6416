"""The training loop: it streams its pairs, keeps to a time budget, and goes on from its last checkpoint."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import torch
from tokenizers import Tokenizer

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import Location
from mdsum_udfs.models.hardware import choose_hardware
from mdsum_udfs.ordering.training.batches import WINDOW, Batch, batches_of, count_pairs, windows
from mdsum_udfs.ordering.training.checkpoints import FORMAT_VERSION, State, load_checkpoint, save_checkpoint
from mdsum_udfs.ordering.training.network import log_odds, loss_of, prefers_true_order, start_model
from mdsum_udfs.ordering.training.recipes import recipe_of
from mdsum_udfs.settings import Settings

CHECKPOINT_SECONDS = 120
_WARM_UP = 0.04
_RECENT_PAIRS = 2000
_VALIDATION_WINDOWS = 2


class Status(NamedTuple):
    done: float  # from 0 to 1
    seconds: float
    pairs: int
    accuracy: float  # how often the true order of a recent pair was preferred


class Trainer:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.recipe = settings, recipe_of(settings)
        hardware = choose_hardware(settings)
        torch.set_num_threads(hardware.threads)
        torch.manual_seed(settings.seed)
        model, self._saved_tokenizer = start_model(self.recipe)
        self.model = model.to(hardware.device)
        self._tokenizer = Tokenizer.from_str(self._saved_tokenizer.backend_tokenizer.to_str())
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # int8 cannot carry gradients.
        self.precision = "float32" if hardware.precision == "int8" else hardware.precision
        self._scaler = torch.amp.GradScaler(self.model.device.type, enabled=self.precision == "float16")
        self._trained = [parameter for parameter in self.model.parameters() if parameter.requires_grad]
        self._optimizer = torch.optim.AdamW(self._trained, betas=(0.9, 0.98), fused=True)
        self.state = State()

    def fit(self, pairs: Location, checkpoint: Location, report: Callable[[Status], None]) -> None:
        if checkpoint.exists():
            self.state = load_checkpoint(checkpoint, self.model, self._optimizer)
        state, recent = self.state, deque[bool](maxlen=_RECENT_PAIRS)
        budget = 60 * (self.settings.minutes or math.inf)
        started, saved = time.monotonic() - state.seconds, state.seconds
        self.model.train()
        for batch, read in self._remaining_batches(pairs):
            done = max(read, state.seconds / budget, state.pairs / (self.recipe.most_pairs or math.inf))
            if done >= 1:
                break
            outcomes = self._learn(batch, done)
            recent += outcomes
            state.batch, state.steps, state.pairs = state.batch + 1, state.steps + 1, state.pairs + len(outcomes)
            state.seconds = time.monotonic() - started
            if state.seconds - saved >= CHECKPOINT_SECONDS:
                save_checkpoint(checkpoint, self.model, self._optimizer, state)
                saved = state.seconds
            report(Status(done, state.seconds, state.pairs, fmean(recent)))
        if not state.steps:
            raise UsageError(f"the input has no two consecutive sentences within {self.recipe.most_tokens} tokens")
        save_checkpoint(checkpoint, self.model, self._optimizer, state)

    def validate(self, pairs: Location) -> list[bool]:
        """For a sample of held-out pairs, whether the true order scores above the inverted one."""
        both_orders = replace(self.recipe, later_share=0, unrelated_share=0)
        outcomes = []
        self.model.eval()
        with torch.inference_mode():
            for rows in islice(windows(pairs), _VALIDATION_WINDOWS):
                for batch in batches_of(rows, self._tokenizer, both_orders, Random(0)):
                    outcomes += prefers_true_order(self._score(batch), batch)
        return outcomes

    def save(self, folder: Path) -> None:
        """Write an ordinary Hugging Face folder."""
        self.model.config.mdsum = {"format": FORMAT_VERSION, "recipe": asdict(self.recipe)}
        self.model.save_pretrained(folder)
        self._saved_tokenizer.save_pretrained(folder)

    def _remaining_batches(self, pairs: Location) -> Iterator[tuple[Batch, float]]:
        """Each batch from the state's place on, with the share of all epochs that lies before it."""
        state, total = self.state, count_pairs(pairs)
        while state.epoch < self.recipe.epochs:
            for rows in islice(windows(pairs), state.window, None):
                random = Random(f"{self.settings.seed} {state.epoch} {state.window}")
                batches = batches_of(rows, self._tokenizer, self.recipe, random)
                for number, batch in islice(enumerate(batches), state.batch, None):
                    read = (state.window * WINDOW + len(rows) * number / len(batches)) / total
                    yield batch, (state.epoch + read) / self.recipe.epochs
                state.window, state.batch = state.window + 1, 0
            state.epoch, state.window = state.epoch + 1, 0

    def _learn(self, batch: Batch, done: float) -> list[bool]:
        # Seeded at each step, so that dropout in a resumed run is that of an unbroken one.
        torch.manual_seed(self.settings.seed + self.state.steps)
        self._optimizer.param_groups[0]["lr"] = self.recipe.learning_rate * min(done / _WARM_UP, 1 - done)
        scores = self._score(batch)
        self._scaler.scale(loss_of(scores, batch, self.recipe)).backward()
        self._scaler.unscale_(self._optimizer)
        torch.nn.utils.clip_grad_norm_(self._trained, 1.0)
        self._scaler.step(self._optimizer)
        self._scaler.update()
        self._optimizer.zero_grad()
        return prefers_true_order(scores, batch)

    def _score(self, batch: Batch) -> Any:
        is_reduced = self.precision != "float32"
        with torch.autocast(self.model.device.type, getattr(torch, self.precision) if is_reduced else None, is_reduced):
            return log_odds(self.model, batch)
