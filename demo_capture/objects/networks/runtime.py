"""Run a graph with its weights filled in. No other file knows of ONNX Runtime."""

import os
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from demo_capture.images import Image
from demo_capture.objects.networks.weights import GRAPHS
from world_model.errors import InputError

Array = NDArray[Any]

_IMAGENET_MEAN_RGB = np.array([0.485, 0.456, 0.406], np.float32)
_IMAGENET_DEVIATION_RGB = np.array([0.229, 0.224, 0.225], np.float32)


class Network:
    def __init__(self, name: str, weights: Path, threads: int) -> None:
        """No `threads` means one for each core."""
        # Its official builds report to Microsoft, unless this is set before it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        # Several networks take turns, and one that waits by spinning slows the next.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        graph = (GRAPHS / f"{name}.onnx").read_bytes()
        names = (GRAPHS / f"{name}.txt").read_text(encoding="utf-8").split()
        try:
            with safe_open(weights, "numpy") as published:
                arrays = [published.get_tensor(tensor) for tensor in names]
        except SafetensorError as error:
            raise InputError(
                f"{weights} is damaged. Delete it, and download it again.", path=weights
            ) from error
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in arrays]
        options.add_external_initializers(names, values)
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def __call__(self, **inputs: Array) -> list[Array]:
        return self._session.run(None, inputs)


def as_input(image: Image, size: tuple[int, int]) -> Array:
    """The picture at a width and height, in the layout and range that SAM learned."""
    shrinks = size[0] < image.shape[1]
    resized = cv2.resize(image, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC)
    rgb = resized[..., ::-1].astype(np.float32) / 255
    return ((rgb - _IMAGENET_MEAN_RGB) / _IMAGENET_DEVIATION_RGB).transpose(2, 0, 1)[None].copy()
