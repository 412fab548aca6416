"""The functions that `import mdsum_spark` offers: in process, and on DataFrames."""
