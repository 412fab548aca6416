"""The errors that users are meant to read."""


class UsageError(ValueError):
    """A wrong path, column or option. Its message is one line that names the cause."""


class LimitError(UsageError):
    """One cluster cannot be taken as it is, though others can. In a job, it alone is refused."""
