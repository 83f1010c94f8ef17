"""What the studio and the report show of a workspace, and their templates."""
