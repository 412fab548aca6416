"""Trains the sentence model that ships in the wheel, and prints its figures on sites that it has not seen.

python scripts/build_sentence_model.py DATA

DATA holds `news-pages/` (fundus's test pages and WCXB) and `pages/` (Scrapinghub's article extraction benchmark).
"""

import argparse
import gzip
import zlib
from copy import copy
from pathlib import Path

import msgspec
import numpy as np
from scipy.sparse import csr_array, vstack
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

import mdsum_udfs
from mdsum_udfs.models.trees import TreeTables
from mdsum_udfs.text.furniture import FURNITURE
from mdsum_udfs.text.language_guess import identify_language
from mdsum_udfs.text.sentence_features import BUCKETS, Features, features_of
from mdsum_udfs.text.sentence_model import FEWEST_SENTENCES, MODEL_FILE, SentenceModel, Stored, mark_furniture
from page_training.scrapes import BODY, CAPTION, OTHER, Scrape, blocks_of, scrape
from page_training.sets import load_pages

CREDIT = (
    "Trained on the test pages of flairNLP/fundus (MIT), WCXB by Murrough Foley (CC BY 4.0), and Scrapinghub's "
    "article extraction benchmark (MIT). It holds no text."
)
FOLDS = 5
SCRAPES_A_PAGE = 2
# The share of news articles' sentences that the model may take for furniture.
BODY_LOSS = 0.006
CAPTION_WEIGHT = 5
NEWS_WEIGHT = 3
NEWS_SETS = ("outlets", "en")


def fold_of(each: Scrape, salt: str = "") -> int:
    return zlib.crc32(f"{each.page.site}{salt}".encode()) % FOLDS


def wording_rows(features: Features) -> csr_array:
    sizes = np.diff(features.offsets)
    return csr_array((np.repeat(sizes**-0.5, sizes), features.wording, features.offsets), (len(sizes), BUCKETS))


def fit(scrapes: list[Scrape], features: list[Features]) -> Stored:
    kinds = np.concatenate([each.kinds for each in scrapes])
    sizes = [len(each.kinds) for each in scrapes]
    flaws = [candidate.flaw for each in scrapes for candidate in each.candidates]
    is_fit = np.array([flaw is None for flaw in flaws])
    is_sentence = is_fit | np.array([flaw in FURNITURE for flaw in flaws])
    is_news = np.repeat([each.page.set in NEWS_SETS for each in scrapes], sizes)
    # A long guide must not outweigh a hundred news reports.
    weights = np.repeat(np.minimum(1, 60 / np.array(sizes)), sizes) * np.where(is_news, NEWS_WEIGHT, 1)
    weights *= np.where(kinds == CAPTION, CAPTION_WEIGHT, 1)
    rows = vstack(list(map(wording_rows, features))).tocsr()

    def linear(chosen: np.ndarray) -> np.ndarray:
        model = LogisticRegression(C=1, solver="liblinear", dual=True, fit_intercept=False, tol=0.01, random_state=0)
        chosen = rows[chosen & is_sentence], kinds[chosen & is_sentence] != BODY, weights[chosen & is_sentence]
        chosen[0].indices, chosen[0].indptr = chosen[0].indices.astype(np.int32), chosen[0].indptr.astype(np.int32)
        return model.fit(*chosen).coef_[0]

    # The trees must see the linear model as it does on sites that are new to it.
    folds = np.repeat([fold_of(each, "inner") for each in scrapes], sizes)
    scores = np.zeros(len(kinds))
    for fold in range(FOLDS):
        scores[folds == fold] = rows[folds == fold] @ linear(folds != fold)
    table = np.concatenate(list(map(Features.with_scores, features, np.split(scores, np.cumsum(sizes)[:-1]))))
    trees = HistGradientBoostingClassifier(
        max_iter=80, learning_rate=0.12, max_depth=5, min_samples_leaf=100, l2_regularization=20, early_stopping=False
    )
    trees.fit(table[is_fit], kinds[is_fit] != BODY, weights[is_fit])
    return Stored(CREDIT, linear(folds >= 0).astype("<f2").tobytes(), TreeTables.of(trees), 0.0)


def report(judged: list[tuple[Scrape, Stored]], threshold: float) -> None:
    print("| Sentences | Of | Listed wordings and shape | With the model |\n|---|---|---|---|")
    marked = []
    for each, stored in judged:
        candidates = list(map(copy, each.candidates))
        mark_furniture(candidates, SentenceModel(msgspec.structs.replace(stored, threshold=threshold)))
        marked += [
            (each.page.set in NEWS_SETS, *row) for row in zip(each.kinds, each.candidates, candidates, strict=True)
        ]
    for is_news, name in ((True, "news"), (False, "other articles")):
        for kind, label in (
            (CAPTION, "Captions let through"),
            (OTHER, "Other furniture let through"),
            (BODY, "Body lost"),
        ):
            pairs = [row[2:] for row in marked if row[:2] == (is_news, kind) and row[2].length >= 6]
            shares = np.mean(
                [[each.flaw in FURNITURE if kind == BODY else not each.flaw for each in pair] for pair in pairs], 0
            )
            print(f"| {label}, {name} | {len(pairs):,} | {shares[0]:.1%} | {shares[1]:.1%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    pages = [page for page in load_pages(parser.parse_args().data) if not page.is_listing]
    english = [(page, blocks_of(page)) for page in pages if identify_language([page.text]) == "en"]
    made = ((seed, scrape(page, blocks, seed)) for page, blocks in english for seed in range(SCRAPES_A_PAGE))
    seeds, scrapes = zip(
        *((seed, each) for seed, each in made if each and len(each.kinds) >= FEWEST_SENTENCES), strict=True
    )
    features = [features_of(each.candidates) for each in scrapes]

    judged, body = [], []
    for fold in range(FOLDS):
        known = [place for place, each in enumerate(scrapes) if fold_of(each) != fold]
        stored = fit([scrapes[place] for place in known], [features[place] for place in known])
        new = [each for seed, each in zip(seeds, scrapes, strict=True) if fold_of(each) == fold and not seed]
        judged += [(each, stored) for each in new]
        model = SentenceModel(stored)
        for each in (each for each in new if each.page.set in NEWS_SETS):
            is_fit = np.array([not candidate.flaw for candidate in each.candidates])
            body += model.margins(each.candidates)[is_fit & (each.kinds == BODY)].tolist()
    threshold = float(np.quantile(body, 1 - BODY_LOSS))
    report(judged, threshold)
    stored = msgspec.structs.replace(fit(list(scrapes), features), threshold=threshold)
    path = Path(mdsum_udfs.__file__).parent / "data" / MODEL_FILE
    path.write_bytes(gzip.compress(msgspec.msgpack.encode(stored), mtime=0))


if __name__ == "__main__":
    main()
