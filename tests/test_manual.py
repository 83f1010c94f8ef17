"""The manual's examples run and print what is shown, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command

from demo2plan.cli.main import _app
from tests.conftest import Command

ROOT = Path(__file__).parents[1]
PAGES = sorted([ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")])
NEEDS_THE_READER = re.compile(
    r"^(record|studio)$|--scheduler|--log|IMG_0042|\.jpg|^domain\.pddl$|sorting|DrawerRobot"
)
"""Marks a command that needs a camera, a browser, a cluster or a file that is not shipped."""
ANSWERED_NO = ("--no-recover", "apple on table", "a in bowl")

TOLERANCES = {
    r"\d+\.\d+": 0.1,  # A learned threshold, or the time of a frame.
    r"\d+(%| to \d+%)": 5,  # A learned chance, or an end of its interval.
    r"\d+ (cm|simulated seconds)": 1,  # A simulated decimal, rounded.
}
"""The figures that depend on the processor. Every other number must be exact."""
TOKEN = re.compile(r"\d+(?:\.\d+)?|[^\W\d]+|\S")


def blocks_of(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.S | re.M)


def commands_in(block):
    lines = (line for line in block.splitlines() if line.startswith("demo2plan "))
    return [shlex.split(line, comments=True)[1:] for line in lines]


def agrees(shown, printed):
    """`shown` is a token's match, so that the unit after it can be seen."""
    for figure, tolerance in TOLERANCES.items():
        if re.match(figure, shown.string[shown.start() :]) and printed[0].isdigit():
            return round(abs(float(shown[0]) - float(printed)), 6) <= tolerance
    return shown[0] == printed


def is_excerpt(shown, printed):
    """Whatever the line breaks, and with `...` for what is left out."""
    rest = TOKEN.findall(printed)
    for part in shown.split("..."):
        wanted = list(TOKEN.finditer(part))
        starts = range(len(rest) - len(wanted) + 1)
        start = next((n for n in starts if all(map(agrees, wanted, rest[n:]))), None)
        if start is None:
            return False
        rest = rest[start + len(wanted) :]
    return True


@pytest.mark.parametrize(
    ("shown", "is_right"),
    [
        ("3 moves (cost 465) in 16 simulated seconds,\n at 1.82 cm: 2% (0 to 11%)", True),
        ("3 moves ... 17 simulated seconds, at 1.79 cm: 3% (0 to 14%)", True),
        ("4 moves", False),
        ("3.0 moves (cost 466)", False),
        ("(cost 46", False),
        ("18 simulated seconds", False),
        ("at 1.6 cm", False),
        ("(0 to 20%)", False),
        ("cost 465 ... 3 moves", False),
        ("11%) and more", False),
    ],
)
def test_a_wrong_number_is_no_excerpt(shown, is_right):
    printed = "A plan of 3 moves (cost 465) in 16 simulated seconds, at 1.82 cm: 2% (0 to 11%)"
    assert is_excerpt(shown, printed) == is_right


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_command_parses_and_each_link_leads_somewhere(page):
    for words in (words for _, block in blocks_of(page) for words in commands_in(block)):
        command, rest = get_command(_app(words[0])), words
        while hasattr(command, "commands"):
            command, rest = command.commands[rest[0]], rest[1:]
        assert command.make_context("demo2plan", list(rest)).params
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / (target or page.name)
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.+)", path.read_text(), re.M)
            assert anchor in (re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings)


def test_the_design_names_only_files_and_classes_that_exist():
    folders = [path.parent for path in ROOT.glob("[a-z]*/__init__.py")]
    paths = [path for folder in folders for path in folder.rglob("*")]
    source = "".join(path.read_text() for path in paths if path.suffix == ".py")
    for name in re.findall(r"`([\w/.]+)`", (ROOT / "docs" / "design.md").read_text()):
        if re.fullmatch(r"([A-Z][a-z]+)+", name):
            assert re.search(rf"^class {name}\b", source, re.M), name
        elif "/" in name or name.endswith(".py"):
            assert (ROOT / name).exists() or any(path.match(name) for path in paths), name


@pytest.fixture(scope="module")
def quickstart(tmp_path_factory):
    """The folder that the manual's examples start from, and what was printed in making it."""
    command = Command(tmp_path_factory.mktemp("quickstart"))
    return command.folder, command("quickstart", "-w", "workspace").out


def has_examples_to_run(page):
    languages = {language for language, _ in blocks_of(page)}
    return "text" in languages or page.stem in ("README", "install", "experience")


@pytest.mark.parametrize("page", list(filter(has_examples_to_run, PAGES)), ids=lambda p: p.name)
@pytest.mark.slow
def test_the_commands_run_and_print_what_is_shown(page, quickstart, demo2plan):
    """A `text` block is output of the commands above it. A `lisp` block is a file or the domain."""
    folder, quickstart_output = quickstart
    shutil.copytree(folder, demo2plan.folder, dirs_exist_ok=True)
    (demo2plan.folder / "examples").symlink_to(ROOT / "examples")
    printed = ""
    for language, block in blocks_of(page):
        if language == "text":
            assert is_excerpt(block, printed), f"Shown:\n{block}\nPrinted:\n{printed}"
        elif language == "lisp" and (name := re.match(r"; (\S+)\n", block)):
            (demo2plan.folder / name[1]).write_text(block)
        elif language == "lisp":
            assert is_excerpt(block, demo2plan.domain)
        elif not language:
            printed = quickstart_output if "make quickstart" in block else ""
            for words in commands_in(block):
                if not any(map(NEEDS_THE_READER.search, words)):
                    status = int(any(word in words for word in ANSWERED_NO))
                    outcome = demo2plan(*words, status=status)
                    printed += outcome.err + outcome.out


@pytest.mark.parametrize("name", ["python.md", "asking.md"])
@pytest.mark.slow
def test_the_programs_run_and_print_what_their_comments_say(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    program = "".join(text for kind, text in blocks_of(ROOT / "docs" / name) if kind == "python")
    printed = []
    exec(program, {"print": lambda value: printed.append(str(value))})
    promised = re.findall(r"print\(.*  # (.*)", program)
    assert promised
    for shown, text in zip(promised, printed, strict=True):
        assert is_excerpt(shown, text) if "..." in shown else shown == text
