"""The folder in which demonstrations, plans, runs and models are kept."""
