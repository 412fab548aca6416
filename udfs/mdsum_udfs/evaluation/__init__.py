"""ROUGE, statistics, coherence, and the measures of the two papers."""
