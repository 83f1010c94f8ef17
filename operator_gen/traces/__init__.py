"""Learn any typed STRIPS domain from a signature and traces, which may be noisy."""
