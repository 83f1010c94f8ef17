"""Bags of ROS 1 and ROS 2: transforms, and the poses in any message that names them."""

import math
from collections.abc import Iterator
from dataclasses import is_dataclass, replace
from operator import attrgetter
from pathlib import Path
from typing import Any

from demo_capture.track_log.log import RawLog, refusal, some, unread
from demo_capture.track_log.options import BAG_SUFFIXES
from world_model.errors import InputError, SetupError
from world_model.progress import Progress

MAX_MESSAGES = 2_000_000
_POSES = {
    "geometry_msgs/msg/Pose": ("position", "orientation"),
    "geometry_msgs/msg/Transform": ("translation", "rotation"),
    "geometry_msgs/msg/PointStamped": ("point", None),
}
_NOT_TRACKED = ("visualization_msgs/", "moveit_msgs/", "nav_msgs/msg/Path", "nav_msgs/msg/Occ")
_NAMES = ("child_frame_id", "name", "rigid_body_name", "subject_name", "id", "marker_id")
_PARTS_OF_TOPICS = ("", "pose", "pose_stamped", "point", "position", "odom", "transform")
_VALIDITY = ("track_valid", "tracking_valid", "tracked")
_XYZ, _XYZW = attrgetter(*"xyz"), attrgetter(*"xyzw")


def file_of_bag(path: Path) -> Path:
    """ROS 2 keeps a bag in a folder. Any other path is given back."""
    folder = path.parent if path.name == "metadata.yaml" else path
    if not (folder / "metadata.yaml").is_file():
        return path
    files = [file for file in folder.iterdir() if file.suffix in BAG_SUFFIXES]
    if len(files) != 1:
        cause = "is split or compressed. Make one plain file of it with `ros2 bag convert`"
        raise refusal(folder, cause)
    return files[0]


def read_bag(path: Path, progress: Progress) -> RawLog:
    try:
        from rosbags.highlevel import AnyReader
        from rosbags.typesys import Stores, get_typestore
    except ImportError as missing:
        raise SetupError(
            f"{path} is a ROS bag, which needs the package rosbags: `pip install rosbags`."
        ) from missing
    try:
        with AnyReader([path], default_typestore=get_typestore(Stores.LATEST)) as reader:
            return _read(path, reader, progress)
    except InputError:
        raise
    except Exception as error:  # Each kind of storage has errors of its own.
        raise refusal(
            path,
            f"cannot be read as a ROS bag ({str(error)[:100].rstrip('.')}). If its recording was "
            "cut off, `rosbag reindex` or `mcap recover` may mend it",
        ) from error


def _read(path: Path, reader: Any, progress: Progress) -> RawLog:
    from demo_capture.track_log.formats.transforms import TransformTree  # SciPy is slow to import.

    posed = _types_with_poses(reader.typestore.fielddefs)
    wanted = [c for c in reader.connections if c.msgtype in posed]
    if (total := sum(c.msgcount for c in wanted)) > MAX_MESSAGES:
        cause = f"has {total:,} messages with poses, and the limit is {MAX_MESSAGES:,}"
        raise refusal(path, f"{cause}. Filter its topics, or its time")
    tree, topics = TransformTree(path), dict[str, str]()
    for done, (connection, received_ns, data) in enumerate(
        reader.messages(wanted) if wanted else ()
    ):
        if done % 10_000 == 9_999:
            progress("Reading the bag", done / max(total, done))
        topic, message = connection.topic, reader.deserialize(data, connection.msgtype)
        name = next((p for p in topic.split("/")[::-1] if p not in _PARTS_OF_TOPICS), topic)
        for child, header, pose in _poses_in(message, name, None, posed):
            # A driver may publish one body twice, as a transform and as a pose.
            if topics.setdefault(child, topic) == topic:
                stamp_s = header.stamp.sec + header.stamp.nanosec / 1e9 if header else 0
                times_s = (math.nan,) * 2 if "tf_static" in topic else (received_ns / 1e9, stamp_s)
                tree.add(child, header.frame_id if header else "", times_s, pose)
    others = [c.topic for c in reader.connections if c.topic not in topics.values()]
    if not topics:
        cause = f"has no transforms or named poses, in the topics {some(others) or '(none)'}"
        raise refusal(path, f"{cause}. Record /tf, or a PoseStamped for each hand and object")
    log = tree.log()
    return replace(log, doubts=(*log.doubts, *unread("topics", others)))


def _types_with_poses(definitions: dict[str, Any]) -> set[str]:
    """So that pictures and point clouds are never decoded."""
    fields = {n: repr(own) for n, own in definitions.items() if not n.startswith(_NOT_TRACKED)}
    found, new = set[str](), set(_POSES)
    while new:
        found |= new
        new = {n for n, own in fields.items() if any(repr(t) in own for t in new)} - found
    return found


def _poses_in(
    message: Any, name: str | None, header: Any, posed: set[str]
) -> Iterator[tuple[str, Any, tuple[float, ...]]]:
    """An item of a list must have a name or a number of its own."""
    if not (is_dataclass(message) and (parts := vars(message))["__msgtype__"] in posed):
        return
    if not all(parts.get(flag, True) for flag in _VALIDITY) or parts.get("occluded"):
        return
    header = parts["header"] if getattr(parts.get("header"), "frame_id", "") else header
    header, own = header or parts.get("header"), [parts[key] for key in _NAMES if key in parts]
    if parts["__msgtype__"] in _POSES and name:
        point, turn = _POSES[parts["__msgtype__"]]
        yield name, header, (*_XYZ(parts[point]), *(_XYZW(parts[turn]) if turn else (0, 0, 0, 1)))
    elif own and isinstance(own[0], list):  # Gazebo lists the names beside the poses.
        for label, pose in zip(own[0], parts.get("pose", ()), strict=False):
            yield from _poses_in(pose, label, header, posed)
    else:
        name = next((text for label in own if (text := str(label).strip("[]"))), name)
        for part in parts.values():
            for item in part if isinstance(part, list) else [part]:
                yield from _poses_in(item, name if item is part else None, header, posed)
