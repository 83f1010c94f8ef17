"""The local web page. It reads the workspace, and changes it only by running commands."""
