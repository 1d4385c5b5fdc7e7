"""The stage as a user sees it, live or in a replay."""

from playwright.sync_api import expect


def reached(page, index):
    expect(page.locator(".bl-stage[aria-busy=false]")).to_have_attribute("data-index", str(index))


def sentence(page):
    return page.locator(".bl-sentence")


def formula(page):
    return page.locator(".bl-formula .bl-body")


def node(page, number):
    return page.locator(f'.bl-main .node[data-node="{number}"]')


def figure(page, panel):
    """The chart that a panel has drawn, as plotly's JSON."""
    return page.locator(f".bl-{panel} .bl-body[data-kind=chart]").evaluate("box => box.shown")


def click_chart(page, panel, x, y):
    """Click where these values lie on a chart's axes."""
    chart = page.locator(f".bl-{panel} .bl-chart")
    place = chart.evaluate(
        "({ parentElement: { frame } }, [x, y]) => ({ x: frame.x(x), y: frame.y(y) })", [x, y]
    )
    chart.hover(position=place)
    expect(page.locator(f".bl-{panel} .bl-opens")).to_have_count(1)
    chart.click(position=place)
