"""The experiments of Huang et al., and their tables."""
