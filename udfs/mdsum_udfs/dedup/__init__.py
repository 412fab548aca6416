"""Fingerprints, by which copies are found."""
