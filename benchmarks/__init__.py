"""Accuracy, speed and memory, measured against their targets. Not shipped."""
