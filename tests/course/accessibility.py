"""Checks of an open page against WCAG 2.1 AA, for any test that drives Chromium."""

from axe_playwright_python.sync_playwright import Axe

EVERY_RULE = {"resultTypes": ["violations"]}
COLOUR_RULES = EVERY_RULE | {"runOnly": ["color-contrast", "link-in-text-block"]}  # all that a scheme changes
ZOOMED = {"width": 640, "height": 360}  # a window of 1280×720 at 200%

# Only these, since Playwright is slow to carry the whole report.
VIOLATIONS = "async ([within, rules]) => (await axe.run(within ?? document, rules)).violations"

# Colours are measured once they have stopped fading.
SETTLE = """async () => {
  await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  for (const animation of document.getAnimations()) animation.cancel();
}"""


def serious_faults(page, schemes=("light", "dark"), within=None):
    """What axe-core rates serious or critical, in each colour scheme. The page is left light."""
    page.evaluate(Axe().axe_script)
    found = []
    for scheme in schemes:
        page.emulate_media(color_scheme=scheme)
        page.evaluate(SETTLE)
        rules = EVERY_RULE if scheme == schemes[0] else COLOUR_RULES
        found += [
            f"{scheme}: {fault['id']}: {node['html'][:120]}: {node.get('failureSummary', '')}"
            for fault in page.evaluate(VIOLATIONS, [within, rules])
            for node in fault["nodes"]
            if node["impact"] in ("serious", "critical")
        ]
    page.emulate_media(color_scheme="light")
    return found


def sideways_scroll_when_zoomed(page):
    """How many pixels wider than the window the page is at 200% zoom."""
    size = page.viewport_size
    page.set_viewport_size(ZOOMED)
    page.evaluate(SETTLE)
    extra = page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
    page.set_viewport_size(size)
    return extra
