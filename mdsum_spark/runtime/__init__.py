"""The session, shipping, workers and GraphFrames: all that needs a SparkContext."""
