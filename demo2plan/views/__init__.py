"""Pages, films and pictures of what a workspace holds."""
