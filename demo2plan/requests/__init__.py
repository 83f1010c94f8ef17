"""What a user asks for, and how that is resolved into a task or into corrections."""
