from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname


def test_the_report_and_its_notebooks_open_offline(browser, smoke_run):
    page = browser.new_page(offline=True)
    asked, errors = [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto((smoke_run / "report.html").as_uri())
    widths = page.eval_on_selector_all("img", "all => all.map(each => each.naturalWidth)")
    assert len(widths) == len(list(smoke_run.glob("*/*.png")))
    assert all(widths)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    links = page.eval_on_selector_all("a", "all => all.map(each => each.href)")
    files = {Path(url2pathname(urlparse(link).path)) for link in links}
    assert all(file.is_file() for file in files)

    notebooks = sorted(smoke_run.glob("*/*.html"))
    assert set(notebooks) <= files
    for notebook in notebooks:
        page.goto(notebook.as_uri())
        assert page.locator("img").count()
    assert all(url.startswith(("file:", "data:")) for url in asked)
    assert not errors
