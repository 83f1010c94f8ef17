"""Write the tracks of a generated log in each tracker's own format."""

import csv
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from world_model.motion import Floats

_Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
_MARKERS_M = np.array([[0.02, 0, 0.01], [-0.01, 0.015, 0], [-0.01, -0.015, -0.01]])
_DEVICES = "Devices\n1000\n,,Plate\nFrame,Sub Frame,Fx\n,,N\n1,0,3.5\n,\n"
_START_NS = 1_700_000_000 * 10**9
_CAMERA_M, _CAMERA_TURN = np.array([0.1, -0.3, 0.6]), Rotation.from_euler("x", -135, degrees=True)


@dataclass(frozen=True)
class Take:
    rate_hz: float
    paths_m: dict[str, Floats]
    """With z up, and NaN where it was lost."""

    @staticmethod
    def of(log: Path, rate_hz: float) -> "Take":
        paths = defaultdict(list)
        with log.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                name = row["name"].title() + "Hand" * (row["kind"] == "hand")
                paths[name].append([float(row[axis]) for axis in "xyz"])
        return Take(rate_hz, {name: np.array(path) for name, path in paths.items()})

    def with_markers(self, label: str) -> "Take":
        """Three on each body, named like `{0}:Marker{1}`."""
        markers = {
            label.format(name, number): path + offset_m
            for name, path in self.paths_m.items()
            for number, offset_m in enumerate(_MARKERS_M, start=1)
        }
        return Take(self.rate_hz, markers)

    def frames(self) -> Iterator[tuple[int, float, Floats]]:
        for number, points_m in enumerate(np.stack([*self.paths_m.values()], axis=1)):
            yield number, round(number / self.rate_hz, 6), points_m


def _cells(points_m: Floats, before: Sequence[float] = ()) -> list[str | float]:
    """In millimetres."""
    return [
        "" if np.isnan(point).any() else round(float(value), 2)
        for point in points_m
        for value in (*before, *1000 * point)
    ]


def _write(path: Path, rows: Iterable[Sequence[object]], separator: str = ",") -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return path


def write_motive(take: Take, folder: Path) -> Path:
    """Rigid bodies with Euler angles, and then their markers."""
    markers, count = take.with_markers("{}:Marker{}"), len(take.paths_m)
    names = [n for n in take.paths_m for _ in range(6)] + [
        n for n in markers.paths_m for _ in "xyz"
    ]
    headings: list[list[object]] = [
        ["Format Version", 1.23, "Export Frame Rate", take.rate_hz, "Length Units", "Millimeters"],
        [],
        ["", "Type", *["Rigid Body"] * 6 * count, *["Marker"] * 9 * count],
        ["", "Name", *names],
        ["", "ID", *range(len(names))],
        ["", "", *(["Rotation"] * 3 + ["Position"] * 3) * count, *["Position"] * 9 * count],
        ["Frame", "Time (Seconds)", *"XYZ" * 5 * count],
    ]
    rows = (
        [number, time_s, *_cells(points @ _Y_UP.T, (0, 90, 0)), *_cells(marked @ _Y_UP.T)]
        for (number, time_s, points), (*_, marked) in zip(
            take.frames(), markers.frames(), strict=True
        )
    )
    return _write(folder / "motive.csv", [*headings, *rows])


def write_vicon_objects(take: Take, folder: Path) -> Path:
    count = len(take.paths_m)
    headings: list[list[object]] = [
        ["Objects"],
        [take.rate_hz],
        ["", "", *(c for n in take.paths_m for c in (f"Global Angle {n}:{n}", *[""] * 5))],
        ["Frame", "Sub Frame", *["RX", "RY", "RZ", "TX", "TY", "TZ"] * count],
        ["", "", *(["rad"] * 3 + ["mm"] * 3) * count],
    ]
    rows = ([number + 1, 0, *_cells(points, (0, 1, 0))] for number, _, points in take.frames())
    return _write(folder / "tracker.csv", [*headings, *rows])


def write_vicon_trajectories(take: Take, folder: Path) -> Path:
    markers = take.with_markers("{0}:{0}{1}")
    headings: list[list[object]] = [
        ["Trajectories"],
        [take.rate_hz],
        ["", "", *(cell for name in markers.paths_m for cell in (name, "", ""))],
        ["Frame", "Sub Frame", *"XYZ" * len(markers.paths_m)],
        ["", "", *["mm"] * 3 * len(markers.paths_m)],
    ]
    rows = ([number + 1, 0, *_cells(points)] for number, _, points in markers.frames())
    return _write(folder / "nexus.csv", [*csv.reader(_DEVICES.splitlines()), *headings, *rows])


def write_trc(take: Take, folder: Path) -> Path:
    headings: list[list[object]] = [
        ["PathFileType", 4, "(X/Y/Z)", "take.trc"],
        ["DataRate", "CameraRate", "NumFrames", "NumMarkers", "Units"],
        [take.rate_hz, take.rate_hz, len([*take.frames()]), len(take.paths_m), "mm"],
        ["Frame#", "Time", *(cell for name in take.paths_m for cell in (name, "", ""))],
        ["", "", *(f"{axis}{n + 1}" for n in range(len(take.paths_m)) for axis in "XYZ")],
        [],
    ]
    rows = ([n + 1, time_s, *_cells(points @ _Y_UP.T)] for n, time_s, points in take.frames())
    return _write(folder / "take.trc", [*headings, *rows], "\t")


def write_wide(take: Take, folder: Path) -> Path:
    header = ["time_ms", *(f"{name}_{axis} (mm)" for name in take.paths_m for axis in "xyz")]
    rows = ([round(1000 * time_s, 3), *_cells(points)] for _, time_s, points in take.frames())
    return _write(folder / "wide.csv", [header, *rows])


def write_c3d(take: Take, folder: Path) -> Path:
    import c3d

    markers = take.with_markers("{}{}")
    writer = c3d.Writer(point_rate=take.rate_hz, point_units="mm  ")
    for _, _, points_m in markers.frames():
        residuals = np.where(np.isnan(points_m).any(axis=1), -1, 0)
        table = np.column_stack([np.nan_to_num(1000 * points_m, nan=7), residuals, 0 * residuals])
        writer.add_frames(np.array([(table.astype(np.float32), np.empty((0, 0)))], dtype=object))
    writer.set_point_labels(list(markers.paths_m))
    with (folder / "take.c3d").open("wb") as file, warnings.catch_warnings(action="ignore"):
        writer.write(file)
    return folder / "take.c3d"


def _transforms(take: Take) -> Iterator[tuple[int, list[tuple[str, str, list[float]]]]]:
    """A camera sees the objects, and another device gives the hands in the world's frame."""
    for _, time_s, points_m in take.frames():
        edges = [("world", "rig", [*_CAMERA_M, *_CAMERA_TURN.as_quat()])]
        for name, point_m in zip(take.paths_m, points_m, strict=True):
            seen_m = point_m if "Hand" in name else _CAMERA_TURN.inv().apply(point_m - _CAMERA_M)
            if not np.isnan(point_m).any():
                edges.append(("world" if "Hand" in name else "rig", name, [*seen_m, 0, 0, 0, 1]))
        yield _START_NS + round(time_s * 1e9), edges


def write_tf_csv(take: Take, folder: Path) -> Path:
    fields = ["header.seq", "header.stamp", "header.frame_id", "child_frame_id"]
    fields += (f"transform.translation.{axis}" for axis in "xyz")
    fields += (f"transform.rotation.{axis}" for axis in "xyzw")
    rows = (
        [ns, *(cell for parent, child, pose in edges for cell in (0, ns, parent, child, *pose))]
        for ns, edges in _transforms(take)
    )
    return _write(
        folder / "tf.csv", [["%time", *(f"field.transforms0.{f}" for f in fields)], *rows]
    )


def write_ros_2_csv(take: Take, folder: Path) -> Path:
    rows = (
        [c for parent, child, pose in edges for c in (*divmod(ns, 10**9), parent, child, *pose)]
        for ns, edges in _transforms(take)
    )
    return _write(folder / "tf2.csv", rows)


def write_bag(take: Take, path: Path, storage: str) -> Path:
    """The camera is on /tf_static, the objects are on /tf, and each hand has a topic of poses."""
    from rosbags import rosbag1, rosbag2
    from rosbags.typesys import Stores, get_types_from_msg, get_typestore

    is_old, tf = storage == "ros1", "tf2_msgs/msg/TFMessage"
    store = get_typestore(Stores.ROS1_NOETIC if is_old else Stores.LATEST)
    if is_old:
        store.register(get_types_from_msg("geometry_msgs/TransformStamped[] transforms", tf))

    def new(name: str, *parts: Any) -> Any:
        return store.types[name if "/" in name else f"geometry_msgs/msg/{name}"](*parts)

    plugins, connections = rosbag2.StoragePlugin, dict[str, Any]()
    writer: Any = (
        rosbag1.Writer(path)
        if is_old
        else rosbag2.Writer(path, version=8, storage_plugin=plugins[storage.upper()])
    )
    with writer:
        for ns, edges in _transforms(take):
            for parent, child, pose in edges if ns == _START_NS else edges[1:]:
                stamp = new("builtin_interfaces/msg/Time", *divmod(ns, 10**9))
                header = new("std_msgs/msg/Header", *[0] * is_old, stamp, parent)
                turn = new("Quaternion", *pose[3:])
                if "Hand" in child:
                    topic = f"/mocap/{child}/pose"
                    message = new("PoseStamped", header, new("Pose", new("Point", *pose[:3]), turn))
                else:
                    topic = "/tf_static" if child == "rig" else "/tf"
                    shift = new("Transform", new("Vector3", *pose[:3]), turn)
                    message = new(tf, [new("TransformStamped", header, child, shift)])
                kind = message.__msgtype__
                if topic not in connections:
                    connections[topic] = writer.add_connection(topic, kind, typestore=store)
                serialize = store.serialize_ros1 if is_old else store.serialize_cdr
                writer.write(connections[topic], ns, serialize(message, kind))
    return path


WRITERS: dict[str, Callable[[Take, Path], Path]] = {
    "motive": write_motive,
    "vicon objects": write_vicon_objects,
    "vicon trajectories": write_vicon_trajectories,
    "trc": write_trc,
    "wide": write_wide,
    "c3d": write_c3d,
    "tf": write_tf_csv,
    "tf of ros 2": write_ros_2_csv,
    "ros 1": lambda take, folder: write_bag(take, folder / "take.bag", "ros1"),
    "ros 2 sqlite": lambda take, folder: write_bag(take, folder / "sqlite", "sqlite3"),
    "ros 2 mcap": lambda take, folder: write_bag(take, folder / "mcap", "mcap"),
}
