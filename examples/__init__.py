"""The three studies of Hayes and Shah (2017), each with a real controller."""
