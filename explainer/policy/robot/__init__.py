"""Questions about the robot's runs, answered from their plans and failure reports."""
