import numpy as np
import pytest

import evalkit as ek
from evalkit.classroom.handout import copy_course

expect = pytest.importorskip("playwright.sync_api").expect
driver = pytest.importorskip("scripts.jupyterlab_driver")
pytestmark = pytest.mark.skipif(
    not driver.find_browser(), reason="needs Chromium: on the PATH, or named by CHROMIUM"
)

IN_KERNEL = """async (expression) => {
    const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
    const reply = await kernel.requestExecute({ code: "", user_expressions: { expression } }).done;
    return reply.content.user_expressions.expression.data["text/plain"];
}"""
BRIGHTNESS = """(node) =>
    [getComputedStyle(node).backgroundColor, getComputedStyle(node.querySelector("text")).fill]
    .map((colour) => Number(colour.match(/\\d+/)[0]))"""


@pytest.fixture(scope="module")
def page():
    with driver.browser_page() as page:
        page.outside_requests = []
        page.route(
            lambda url: url.startswith("http") and not url.startswith("http://127.0.0.1:"),
            lambda route: (page.outside_requests.append(route.request.url), route.abort()),
        )
        yield page


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    course = tmp_path_factory.mktemp("course")
    list(copy_course(course))
    with driver.jupyterlab(course) as address:
        yield address


def shown(page):
    return [int(text) for text in page.locator(".ek-explorer [data-cell]").all_inner_texts()]


def assert_python_agrees(page):
    label = page.locator(".ek-threshold").inner_text().replace("flag nobody", "np.inf")
    for threshold in (label, "explorer.threshold"):
        counts = f"np.bincount(2 * y_test + (scores >= {threshold}), minlength=4).tolist()"
        assert page.evaluate(IN_KERNEL, counts) == str(shown(page))


def test_the_explorer_in_lesson_03(page, lab):
    driver.run_all(page, lab.format("notebooks/03_precision_against_recall.ipynb"))
    explorer, slider = page.locator(".ek-explorer"), page.get_by_role("slider", name="Threshold")
    explorer.scroll_into_view_if_needed()
    assert shown(page) == [21, 5, 0, 24]

    page.get_by_role("button", name="Best g-mean").click()
    assert shown(page) == [22, 4, 1, 23]
    expect(page.locator("[data-metric=recall]")).to_have_text("0.958")
    assert_python_agrees(page)
    for curve, place in {"roc": (4 / 26, 23 / 24), "pr": (23 / 24, 23 / 27)}.items():
        dot, axes = (
            page.locator(f".ek-{curve} .ek-{part}").evaluate(
                "n => { const b = n.getBBox(); return [b.x, b.y, b.width, b.height] }"
            )
            for part in ("point", "axis")
        )
        across, down = ((dot[i] + dot[i + 2] / 2 - axes[i]) / axes[i + 2] for i in (0, 1))
        assert (across, 1 - down) == pytest.approx(place, abs=1e-3)

    slider.press("ArrowRight")
    assert shown(page) == [22, 4, 2, 22]
    slider.press("End")
    expect(page.locator("[data-metric=precision]")).to_contain_text("no case was predicted positive")
    assert_python_agrees(page)
    page.get_by_role("button", name="Best F1").press("Enter")
    assert shown(page) == [21, 5, 0, 24]

    handle = page.locator(".ek-scores .ek-point")
    handle.hover()
    page.mouse.down()
    page.mouse.move(handle.bounding_box()["x"] - 120, handle.bounding_box()["y"], steps=5)
    page.mouse.up()
    assert shown(page)[1] > 10
    assert_python_agrees(page)

    page.evaluate(IN_KERNEL, "setattr(explorer, 'threshold', 0.45)")
    expect(page.locator(".ek-threshold")).to_have_text("0.45")
    assert_python_agrees(page)

    paper, ink = explorer.evaluate(BRIGHTNESS)
    assert ink < 80 < 200 < paper
    page.evaluate("jupyterapp.commands.execute('apputils:change-theme', { theme: 'JupyterLab Dark' })")
    page.wait_for_selector("body[data-jp-theme-light=false]", state="attached")
    paper, ink = explorer.evaluate(BRIGHTNESS)
    assert paper < 80 < 200 < ink
    assert page.outside_requests == []


def test_a_saved_report_needs_nothing_else_and_prints_on_one_page(page, tmp_path):
    rng = np.random.default_rng(0)
    p = rng.random(80)
    report = ek.report(
        np.where(rng.random(80) < p, "<b>ill", "well"), p**4, threshold=0.9, pos_label="<b>ill"
    )
    assert len(report.warnings) >= 3
    page.goto(report.save(tmp_path / "report.html").as_uri())
    assert page.evaluate("[...document.images].map((image) => image.naturalWidth > 0)") == [True] * 5
    expect(page.get_by_role("rowheader", name="truly <b>ill")).to_be_visible()
    for paper in ("A4", "Letter"):
        assert page.pdf(format=paper).count(b"/Type /Page\n") == 1
    assert page.outside_requests == []
