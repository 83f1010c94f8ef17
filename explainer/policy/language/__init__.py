"""Read a typed question, with no language model. Each word is understood or named."""
