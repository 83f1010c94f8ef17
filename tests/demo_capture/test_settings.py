"""Each of perception's settings is read, and what is passed is what counts."""

import ast
from dataclasses import fields, is_dataclass
from pathlib import Path

import numpy as np

from demo_capture import objects
from demo_capture.images import Patch
from demo_capture.objects.judge.relations import judge
from demo_capture.objects.settings import Settings
from demo_capture.objects.settings.judging import JudgeSettings
from demo_capture.objects.things import Outline, Stay, Thing


def names_read(path):
    """The attributes that a module reads, and what it imports."""
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    loads = (n for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Load))
    return {n.attr for n in loads} | {n.name for n in nodes if isinstance(n, ast.alias)}


def test_every_setting_is_read():
    paths = Path(objects.__file__).parent.rglob("*.py")
    modules = [names_read(path) for path in paths if path.parent.name != "settings"]
    unread = []
    for name, value in vars(Settings()).items():
        if is_dataclass(value):
            # Two groups may have a field of one name, so only the users of this group count.
            users = [names for names in modules if {name, type(value).__name__} & names]
            read = set().union(*users)
            unread += [f"{name}.{field.name}" for field in fields(value) if field.name not in read]
        elif not any(name in names for names in modules):
            unread.append(name)
    assert unread == []


def test_a_changed_setting_changes_what_bears_a_block():
    lab = np.full((480, 640, 3), 128, np.uint8)
    lower, upper = (
        Stay([Outline(Patch.of_box(box, lab.shape))])
        for box in ((250, 280, 390, 340), (300, 260, 340, 305))
    )

    def supports(settings):
        return judge([Thing([lower]), Thing([upper])], lambda _: lab, settings)[upper].supports

    assert supports(Settings()) == (lower,)
    assert supports(Settings(judge=JudgeSettings(least_support_sizes=3))) == ()
