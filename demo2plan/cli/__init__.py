"""The `demo2plan` command."""
