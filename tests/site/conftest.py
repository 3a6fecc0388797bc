"""Fixtures that serve the built site from a sub-path and record browser errors."""

import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright
from sphinx_external_toc.parsing import parse_toc_yaml

from booktools.files import ROOT

PAGE_NAMES = list(parse_toc_yaml(ROOT / "_toc.yml"))
SUB_PATH = "courses/knn"
TIMEOUT_MS = 120_000

expect.set_options(timeout=TIMEOUT_MS)


def pytest_generate_tests(metafunc):
    set_pages = [page for page in PAGE_NAMES if page.startswith("sets/") and page != "sets/index"]
    set_names = [page.removeprefix("sets/") for page in set_pages]
    for argument, values in {"page_name": PAGE_NAMES, "set_name": set_names}.items():
        if argument in metafunc.fixturenames:
            metafunc.parametrize(argument, values)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def html_directory():
    directory = ROOT / "_build/html"
    if not (directory / "index.html").exists():
        pytest.fail("These tests read the built site. Run `make book` first.", pytrace=False)
    return directory


@pytest.fixture(scope="session")
def serve_directory(tmp_path_factory):
    """Yield a function that serves a directory from a sub-path and returns its URL."""
    servers = []

    def start_server(directory):
        root = tmp_path_factory.mktemp("served")
        (root / SUB_PATH).parent.mkdir()
        (root / SUB_PATH).symlink_to(directory)
        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=root)))
        Thread(target=servers[-1].serve_forever, daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}/{SUB_PATH}/"

    yield start_server
    for server in servers:
        server.shutdown()


@pytest.fixture(scope="session")
def site_url(serve_directory, html_directory):
    return serve_directory(html_directory)


# Playwright holds an event loop while it runs, so it must not outlive the module.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


class BrowserSession:
    """A new browser context. `errors` collects errors and failed or external requests."""

    def __init__(self, browser, site_url, **options):
        self.site_url, self.errors, self.requested_paths = site_url, [], set()
        options = {"viewport": {"width": 1280, "height": 900}} | options
        self.context = browser.new_context(base_url=site_url, reduced_motion="reduce", **options)
        self.context.set_default_timeout(TIMEOUT_MS)
        self.context.on("console", self.record_console_message)
        self.context.on("weberror", lambda event: self.errors.append(str(event.error)))
        self.context.on("request", self.record_request)
        self.context.on("requestfailed", self.record_failed_request)
        self.context.on("response", self.record_response)

    def record_console_message(self, message):
        if message.type == "error":
            self.errors.append(message.text)

    def record_failed_request(self, request):
        self.errors.append(f"failed: {request.url}")

    def record_response(self, response):
        if response.status >= 400:
            self.errors.append(f"HTTP {response.status}: {response.url}")

    def record_request(self, request):
        if not request.url.startswith(("blob:", "data:")):
            if not request.url.startswith(self.site_url):
                self.errors.append(f"external request: {request.url}")
            self.requested_paths.add(request.url.removeprefix(self.site_url).partition("?")[0])

    def open_page(self, name):
        """Open a page in a new tab, and wait until its figures and editors are initialised."""
        page = self.context.new_page()
        page.goto(f"{name}.html")
        pending_selector = (
            ".interactive:not(.ready:has(.knn-figure[data-state])), "
            ".answer:not(:has(.answer-toolbar))"
        )
        expect(page.locator(pending_selector)).to_have_count(0)
        page.evaluate("document.fonts.ready")
        return page


@pytest.fixture
def create_session(browser):
    sessions = []

    def create_browser_session(site_url, **options):
        sessions.append(BrowserSession(browser, site_url, **options))
        return sessions[-1]

    yield create_browser_session
    for session in sessions:
        session.context.close()


@pytest.fixture
def session(create_session, site_url):
    return create_session(site_url, has_touch=True)
