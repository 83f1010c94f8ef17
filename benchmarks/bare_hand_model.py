"""The baseline for `add`: decode a video, and run the lite hand model on each frame at 640x360."""

import sys

import av
from mediapipe.python.solutions.hands import Hands


def main() -> None:
    with av.open(sys.argv[1]) as video, Hands(max_num_hands=2, model_complexity=0) as hands:
        video.streams.video[0].thread_type = "AUTO"
        for frame in video.decode(video=0):
            hands.process(frame.to_ndarray(width=640, height=360, format="rgb24"))


if __name__ == "__main__":
    main()
