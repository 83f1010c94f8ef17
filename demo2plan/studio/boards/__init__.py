"""The scene and the goal as pictures to edit. They are drawn from the task that will be planned."""
