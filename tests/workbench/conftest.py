"""A running workbench, and a browser on it."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from importlib.util import find_spec
from pathlib import Path

import pytest

from cas_ruta.workbench.project import Project


class Running:
    def __init__(self, process, folder):
        self.process, self.folder = process, folder
        self.greeting = process.stdout.readline()
        self.address, port, self.secret = re.search(r"(http://127.0.0.1:(\d+)/\?token=(\S+))", self.greeting).groups()
        self.port, self.cookie = int(port), f"cas-ruta-{port}={self.secret}"

    def request(self, method, path, body=None, **headers):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            usual = {"Content-Type": "application/json", "Cookie": self.cookie}
            connection.request(method, path, body, usual | headers)
            response = connection.getresponse()
            return response.status, response.read()

    def call(self, operation, work=(), status=200, **arguments):
        body = json.dumps(dict(work) | {"arguments": arguments})
        found, answer = self.request("POST", f"/api/{operation}", body)
        assert found == status, answer
        return json.loads(answer)


@contextmanager
def started(folder, *arguments, browser=""):
    if find_spec("nicegui") is None:
        pytest.skip("needs the extra workbench")
    command = [sys.executable, "-m", "cas_ruta", "workbench", "--port", "0", *arguments]
    command += [] if browser else ["--no-browser"]
    environment = os.environ | {"BROWSER": browser}
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Running(process, folder)
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(30)
            finally:
                process.kill()


@pytest.fixture
def start():
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(started(*arguments, **options))


@pytest.fixture(scope="package")
def _shared(tmp_path_factory):
    with started(tmp_path_factory.mktemp("workbench").resolve(), ".") as running:
        yield running


@pytest.fixture
def empty(_shared):
    for each in _shared.folder.iterdir():
        shutil.rmtree(each) if each.is_dir() and not each.is_symlink() else each.unlink()
    return _shared


@pytest.fixture
def example(empty):
    Project(empty.folder).add_example()
    return empty


@pytest.fixture(scope="module")
def _chromium():
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if program is None:
        pytest.skip("needs Chromium")
    playwright.expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver, closing(driver.chromium.launch(executable_path=program)) as browser:
        yield browser


@pytest.fixture
def visit(_chromium):
    """Opens the page. The test fails if a script on it does, or if it asks anything of another address."""
    with closing(_chromium.new_context(viewport={"width": 1280, "height": 760})) as context:
        page, faults = context.new_page(), []
        page.set_default_timeout(60_000)

        def open_page(workbench, door=None):
            address = f"http://127.0.0.1:{workbench.port}/"
            page.on("pageerror", lambda error: faults.append(error.stack))
            page.on(
                "console", lambda line: line.type == "error" and "status of" not in line.text and faults.append(line)
            )
            page.on(
                "request",
                lambda request: request.url.startswith((address, door or address)) or faults.append(request.url),
            )
            page.goto(door or workbench.address)
            return page

        yield open_page
        assert not faults


@pytest.fixture
def snap():
    """Takes a screenshot, if the variable WORKBENCH_SCREENSHOTS names a folder for them."""
    folder = os.environ.get("WORKBENCH_SCREENSHOTS")
    return lambda page, name: folder and page.screenshot(path=Path(folder) / f"{name}.png")
