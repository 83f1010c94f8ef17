"""Results as text, JSON, pages and video."""
