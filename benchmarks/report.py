"""The demo's report: its time against the build, its size, and the wait for its first word.

It takes about two minutes, and needs Chromium for the wait.
"""

import shutil
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import dsmcore
from common import STORE, WORK, demo, few, report, seconds

OPENINGS = few(5, 1)
CASES = few({"report": {}, "report by half-century": {"by": "year", "every": 50}}, {"report": {"limit": 20}})
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"


def build_seconds():
    def build():
        with TemporaryDirectory(dir=WORK) as empty:
            dsmcore.build(demo(), store=empty)

    return seconds(build, 2)


def first_word_seconds(chromium, file):
    """From the start of loading to the frame that has the first word, each time in a new tab."""
    with sync_playwright() as playwright:
        browser, waits = playwright.chromium.launch(executable_path=chromium), []
        for _ in range(OPENINGS):
            page = browser.new_page(offline=True)
            page.goto(file.absolute().as_uri(), wait_until="commit")
            page.wait_for_function("() => document.querySelector('#neighbours tr')")
            waits.append(page.evaluate(PAINTED) / 1000)
            page.close()
        return median(waits)


def main():
    dsmcore.build(demo(), name="demo", store=STORE)
    build, file = build_seconds(), WORK / "demo.html"
    for name, options in CASES.items():
        repeats = 1 if "by" in options else 2
        taken = seconds(lambda own=options: dsmcore.load("demo", STORE).report(output=file, **own), repeats)
        report(f"{name} / build", taken / build, at_most=5, detail=f"{taken:.1f} s against {build:.1f} s")
        report(f"{name}, MB", file.stat().st_size / 1e6, at_most=10)
        if chromium := shutil.which("chromium"):
            report(f"{name}, seconds to the first word", first_word_seconds(chromium, file), at_most=1)
        else:
            print("Chromium is not installed, so the wait for the first word is not measured.")


if __name__ == "__main__":
    main()
