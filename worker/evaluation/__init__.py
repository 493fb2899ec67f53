"""Score the pipeline on public data sets, beside baselines."""
