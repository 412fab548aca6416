"""Expected coverage: pick the sentences that are expected to share most words and word pairs with a good summary."""

from mdsum_udfs.methods.coverage.concepts import emphasis_for, expected_counts, find_concepts, sentence_weights
from mdsum_udfs.methods.coverage.cover import cover
from mdsum_udfs.methods.selection import Budget, Selection
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.prepared import PreparedCluster

# The default length for a cluster of typical size, and how far it follows the cluster's size.
TYPICAL_WORDS = 272
TYPICAL_TOKENS, TOKEN_GROWTH = 1300, 0.2
TYPICAL_DOCUMENTS, DOCUMENT_GROWTH = 2.7, 0.2
SHORTEST, LONGEST = 0.7, 1.35
# An extract needs more words than a reference to say as much.
TRAINED_ROOM = 1.15


def select(cluster: PreparedCluster, budget: Budget, settings: Settings) -> Selection:
    if not cluster.sentences:
        return Selection({})
    concepts = find_concepts(cluster.prose)
    # A trained model corrects the counts that it was trained on.
    emphasis = emphasis_for(None if settings.salience_model else budget.words)
    expected = expected_counts(cluster.prose, concepts, sentence_weights(cluster.prose, concepts, emphasis), emphasis)
    typical_words: float = TYPICAL_WORDS
    if settings.salience_model is not None:
        from mdsum_udfs.methods.coverage.salience.model import load_model  # It builds on this package.

        model = load_model(settings.salience_model)
        expected = model.expected_counts(cluster, concepts, expected)
        typical_words = TRAINED_ROOM * model.reference_tokens
    budget = budget.otherwise(default_budget(cluster, typical_words))
    return cover(cluster, concepts, expected, emphasis.pair_worth, budget, settings)


def default_budget(cluster: PreparedCluster, typical_words: float) -> Budget:
    growth = (len(cluster.prose.stem) / TYPICAL_TOKENS) ** TOKEN_GROWTH
    growth *= (len(cluster.source.documents) / TYPICAL_DOCUMENTS) ** DOCUMENT_GROWTH
    words = round(typical_words * min(max(growth, SHORTEST), LONGEST))
    # A model's references may be shorter than any sentence, and a cluster still gets a summary.
    return Budget(words=max(words, int(cluster.lengths.min())))
