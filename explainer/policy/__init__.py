"""Hayes and Shah's policy explanation: when, why not and what, asked of any controller."""
