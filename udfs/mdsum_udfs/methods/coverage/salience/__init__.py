"""A trained model of how often a summary uses each concept, for users who have references."""
