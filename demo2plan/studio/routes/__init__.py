"""The studio's addresses."""
