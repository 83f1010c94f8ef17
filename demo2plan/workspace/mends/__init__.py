"""What a user says that perception got wrong: corrections, and the history of them."""
