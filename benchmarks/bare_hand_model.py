"""A baseline for `add`: decode a video, and run the lite hand model on every n-th frame."""

import sys

import av
from mediapipe.python.solutions.hands import Hands


def main(path: str, stride: int) -> None:
    with av.open(path) as video, Hands(max_num_hands=2, model_complexity=0) as hands:
        video.streams.video[0].thread_type = "AUTO"
        for number, frame in enumerate(video.decode(video=0)):
            if number % stride == 0:
                hands.process(frame.to_ndarray(width=640, height=360, format="rgb24"))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
