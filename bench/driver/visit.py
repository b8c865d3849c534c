"""Open the page once in a new Chromium, and print how long it took, as JSON.

Usage: visit.py URL PROFILE SECONDS. The profile's folder keeps the cache for the next visit, and
the browser has SECONDS to finish starting before the clock does.
"""

import json
import shutil
import sys

from playwright.sync_api import sync_playwright

# Both times run from the start of the navigation, on the page's own clock.
STOPWATCHES = """
window.tapped = new Promise((stop) => {
  const tap = () => {
    const button = document.querySelector("[data-open=rules]");
    if (button?.checkVisibility()) button.click();
    if (document.querySelector("#rules[open]")) stop(performance.now());
    else nextFrame();
  };
  // The timer runs after the frame has been drawn.
  const nextFrame = () => requestAnimationFrame(() => setTimeout(tap));
  nextFrame();
});
window.welcomed = new Promise((stop) => {
  window.WebSocket = class extends WebSocket {
    constructor(url) {
      super(url);
      this.addEventListener("message", () => stop(performance.now()));
    }
  };
});
"""


def visit(url: str, profile: str, settle_seconds: float) -> dict[str, float]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch_persistent_context(
            profile,
            executable_path=shutil.which("chromium"),
            args=["--no-proxy-server"],
            viewport={"width": 375, "height": 667},
            locale="en-GB",
        )
        [page] = browser.pages
        page.add_init_script(STOPWATCHES)
        page.wait_for_timeout(settle_seconds * 1000)
        page.goto(url, wait_until="commit")
        tap_ms, welcome_ms = page.evaluate("Promise.all([tapped, welcomed])")
        page.wait_for_load_state("networkidle")  # So that every file is counted, and cached.
        browser.close()
    return {"tap_ms": tap_ms, "welcome_ms": welcome_ms}


if __name__ == "__main__":
    print(json.dumps(visit(sys.argv[1], sys.argv[2], float(sys.argv[3]))))
