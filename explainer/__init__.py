"""Runs, trials and policy logs in; failure reports, causal models and answers, out."""
