"""What the Python API returns. Each prints as its command does, in a notebook too."""
