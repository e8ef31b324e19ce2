"""Real headless browsers."""

import shutil

import pytest

# Chromium's headless shell does the same work as the whole browser in less than half the time.
PROGRAMS = {
    "chromium": (("chromium-headless-shell", "chromium", "chromium-browser"), None),
    "firefox": (("firefox-esr", "firefox"), "moz-firefox"),
}


@pytest.fixture(scope="module")
def browser(request):
    """Chromium, unless a test gives this fixture the parameter "firefox"."""
    playwright = pytest.importorskip("playwright.sync_api")
    name = getattr(request, "param", "chromium")
    programs, channel = PROGRAMS[name]
    if not (path := next(filter(None, map(shutil.which, programs)), None)):
        pytest.skip(f"{name} is not on the PATH")
    with playwright.sync_playwright() as driver:
        yield getattr(driver, name).launch(executable_path=path, channel=channel)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens HTML, and fails the test on any error, dialogue or further request."""
    trouble, pages = [], []

    def open_page(html, at="", width=1280, **options):
        path = tmp_path / "page.html"
        path.write_text(html, encoding="utf-8")
        options["offline"] = browser.browser_type.name == "chromium"  # Firefox would open no file.
        page = browser.new_page(viewport={"width": width, "height": 800}, **options)
        pages.append(page)
        own = path.as_uri(), "data:"
        for event in ("pageerror", "console", "dialog"):
            page.on(event, lambda what: trouble.append(what))
        page.on("request", lambda r: r.url.startswith(own) or trouble.append(r.url))
        page.goto(path.as_uri() + at)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert trouble == []
