"""Judge what bears what, from outlines: for videos, photos and the live view alike."""
