"""The local web page. It reads the workspace, and changes it only through `Project`."""
