"""What a robot has tried, and what that shows it cannot do."""
