"""A camera, a video or a track log in; a recording of hands, objects and moves out."""
