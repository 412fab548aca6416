"""Texts as sparse vectors of terms."""
