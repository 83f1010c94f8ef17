"""What a user says that perception got wrong."""
