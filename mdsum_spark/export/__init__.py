"""Writes a finished run in the forms that other tools and people take, with no JVM."""
