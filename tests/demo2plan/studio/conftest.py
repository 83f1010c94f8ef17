import json
import os
import shutil
import signal
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=90_000)


@contextmanager
def _serving(command):
    process = command.start("studio", "--no-browser", "--port", 0, "--json")
    try:
        yield json.loads("".join(process.stdout.readline() for _ in range(3)))["url"]
    finally:
        process.send_signal(signal.SIGINT)
        command.finish(process)


def _is_harmless(line, page):
    """A test that provokes an error in the console names it in `page.expected_errors`."""
    return line.type != "error" or any(words in line.text for words in page.expected_errors)


@pytest.fixture
def studio():
    """Starts the real command in a `Command`'s folder, and gives its address."""
    with ExitStack() as stack:
        yield lambda command: stack.enter_context(_serving(command))


@pytest.fixture
def browser():
    """Opens an address in Chromium. A console error or a request elsewhere fails the test."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("needs Chromium, to test the studio in a browser")
    complaints = []

    def open_page(address, *flags, path=""):
        assert chromium, "In CI, Chromium must be installed."
        page = stack.enter_context(tools.chromium.launch(executable_path=chromium, args=flags))
        page = page.new_page(viewport={"width": 1366, "height": 768})
        page.expected_errors = []
        own = (address, "data:", f"blob:{address}")
        page.on("request", lambda r: r.url.startswith(own) or complaints.append(r.url))
        page.on("console", lambda line: _is_harmless(line, page) or complaints.append(line.text))
        page.on("pageerror", complaints.append)
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(address + path)
        return page

    with sync_playwright() as tools, ExitStack() as stack:
        yield open_page
    assert complaints == []
