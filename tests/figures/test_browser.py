"""The widget's JavaScript, tested in Chromium with keyboard, mouse and touch input."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from knnlib.widgets import Axis, Bits, Choice, Plot, Point, Slider, Table, Toggle, explore

MOUNT_WIDGET_SCRIPT = """async ([source, state]) => {
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const widget = (await import(url)).default;
  await widget.render({ model: { get: (name) => state[name] }, el: document.body });
}"""


def draw_scene(query, step, side, item, ring, bits):
    plot = Plot(Axis("x", 0, 4), Axis("y", 0, 2), aspect="equal")
    plot.circle(query, 0.5)
    plot.text((2, 1), "<b>label</b>")
    text = f"{query[0]:g},{query[1]:g} {step} {side} {item} {ring} {bits[0]}{bits[1]}"
    return plot, Table([["<b>cell</b>", text]]), text


@pytest.fixture(scope="module")
def figure():
    return explore(
        draw_scene,
        alt="A circle.",
        query=Point("query", Slider("across", [1, 3]), Slider("up", [0, 1, 2], 1)),
        step=Slider("step", [0, 1], play=True),
        side=Choice("side", ["left", "right"]),
        item=Choice("item", "abcdef"),
        ring=Toggle("ring"),
        bits=Bits("bits", [1, 0]),
    )


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, figure):
    page = browser.new_page(viewport={"width": 360, "height": 800}, has_touch=True)
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.set_content(f"<style>{figure._css}</style>")
    page.evaluate(
        MOUNT_WIDGET_SCRIPT,
        [figure._esm, {"alt": figure.alt, "compressed_data": figure.compressed_data}],
    )
    yield page
    page.close()
    assert errors == []


def get_center(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_all_control_types_support_keyboard_input_and_reset(page):
    for key in [
        "ArrowRight",
        "ArrowLeft",
        None,
        "Enter",
        "ArrowRight",
        "ArrowDown",
        *["Space"] * 3,
    ]:
        page.keyboard.press("Tab")
        if key:
            page.keyboard.press(key)
    expect(page.locator(".knn-readout")).to_have_text("3,0 1 right b True 01")
    expect(page.get_by_role("slider", name="across")).to_have_attribute("aria-valuetext", "3")
    page.get_by_role("button", name="Reset").click()
    expect(page.locator(".knn-readout")).to_have_text("1,1 0 left a False 10")


def test_reset_stops_playback(page):
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".knn-readout")).to_have_text("1,1 1 left a False 10")
    page.get_by_role("button", name="Reset").click()
    page.clock.run_for(2000)
    assert page.locator(".knn-readout").inner_text() == "1,1 0 left a False 10"
    assert page.locator(".knn-player button").inner_text() == "Play"


def test_mouse_drag_moves_point_and_updates_plot(page):
    x, y = get_center(page.locator(".knn-handle"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 130, y - 60)
    page.mouse.up()
    page.mouse.move(x, y)
    expect(page.locator(".knn-readout")).to_contain_text("3,2")
    circle = page.locator("ellipse")
    assert get_center(circle) == pytest.approx(get_center(page.locator(".knn-handle")), abs=1)
    assert float(circle.get_attribute("rx")) == pytest.approx(float(circle.get_attribute("ry")))


def test_touch_drag_and_tap_move_handle_but_swipe_does_not(page):
    session = page.context.new_cdp_session(page)

    def send_swipe(start, end):
        for kind, points in [("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])]:
            touches = [{"x": x, "y": y} for x, y in points]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    x, y = get_center(page.locator(".knn-handle"))
    send_swipe((x + 130, y + 50), (x + 130, y - 50))
    expect(page.locator(".knn-readout")).to_contain_text("1,1")
    send_swipe((x, y), (x, y + 60))
    expect(page.locator(".knn-readout")).to_contain_text("1,0")
    page.touchscreen.tap(x + 130, y)
    expect(page.locator(".knn-readout")).to_contain_text("3,1")


def test_figure_fits_mobile_viewport_escapes_text_and_applies_theme(page):
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.get_by_role("img", name="A circle.")).to_contain_text("<b>label</b>")
    expect(page.get_by_role("rowheader")).to_have_text("<b>cell</b>")
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    expect(page.locator(".knn-figure")).to_have_css("background-color", "rgb(24, 29, 37)")
    page.emulate_media(media="print")
    expect(page.locator(".knn-figure")).to_have_css("background-color", "rgb(255, 255, 255)")
