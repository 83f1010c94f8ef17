"""Causal models of trials: why one failed, and the closest setting that would not have."""
