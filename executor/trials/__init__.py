"""Randomised physics experiments with no robot in them, from which causal models are learned."""
