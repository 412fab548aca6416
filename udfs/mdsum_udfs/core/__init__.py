"""Documents, clusters, errors and storage."""
