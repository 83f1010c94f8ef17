"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command

from demo2plan.cli.main import _app

ROOT = Path(__file__).parents[1]
PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md")])
TOO_LONG_OR_ELSEWHERE = ("record", "studio", "--gui", "--video", "--scheduler", "--log", "IMG_0042")
RUN_AS_WRITTEN = ("install", "tutorial", "causal", "asking", "export", "course")
ANSWERED_NO = ("--no-recover", "apple on table")


def blocks_of(page, language):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.S | re.M)
    return [text for kind, text in found if kind == language]


def wording(text):
    """A learned number's last digits depend on the processor."""
    return re.sub(r"\d[\d.]*", "0", " ".join(text.split()))


def commands_of(page):
    lines = (line for block in blocks_of(page, "") for line in block.splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("demo2plan ")]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_command_parses_and_each_link_leads_somewhere(page):
    for words in commands_of(page):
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


@pytest.mark.parametrize("name", ["README", *(f"docs/{page}" for page in RUN_AS_WRITTEN)])
@pytest.mark.slow
def test_the_commands_run_and_print_what_is_shown(name, taught):
    printed, page = "", ROOT / f"{name}.md"
    (taught.folder / "examples").symlink_to(ROOT / "examples")
    for words in commands_of(page):
        if not any(mark in word for word in words for mark in TOO_LONG_OR_ELSEWHERE):
            printed += taught(*words, status=int(any(word in words for word in ANSWERED_NO))).out
    assert printed
    for shown in blocks_of(page, "text"):
        assert wording(shown) in wording(printed)


@pytest.mark.parametrize("name", ["docs/python.md", "docs/asking.md"])
@pytest.mark.slow
def test_the_programs_run_and_print_what_their_comments_say(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    variables, programs = {}, blocks_of(ROOT / name, "python")
    for program in programs:
        exec(program, variables)
    printed, promised = capsys.readouterr().out, re.findall(r"print\(.*  # (.*)", "".join(programs))
    assert promised
    for words in promised:
        assert words.removesuffix(" ...") in printed
