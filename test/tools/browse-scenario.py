#!/usr/bin/python3
"""Builds a query of examples/retry in `covpath serve`, as a tester would.

It saves the query and downloads its tests, both into the current folder, and
leaves screenshots there.
"""

import subprocess
import sys
from pathlib import Path

from selenium.webdriver.common.keys import Keys

sys.dont_write_bytecode = True
from browse import Reader  # noqa: E402


def sees_settled(reader: Reader, points: list[str], verdict: str) -> None:
    reader.sees(".meaning", points)
    reader.sees(".panels", ["false"], "e.ariaBusy")
    reader.sees(".verdict h3", [verdict], "e.dataset.standing")


def focus(reader: Reader, selector: str) -> None:
    reader.values(selector, "e.focus()")


def use_mouse(reader: Reader) -> None:
    reader.click("td a", "fetch")
    reader.click(".modes a", "Scenario")
    sees_settled(reader, [], "possible")
    reader.sees(".row[data-untested=true] .line", ["16", "18"])

    reader.click(".row code", "return i + 1")
    sees_settled(reader, ["8 return i + 1; runs"], "possible")
    reader.sees(".row[data-standing=impossible] .line", ["18"])
    reader.click(".edge[data-place='9 true'] text", "true")
    points = ["8 return i + 1; runs", "9 replies[i] == TIMEOUT is true"]
    sees_settled(reader, points, "possible")
    reader.click(".panel header label", "in this order")
    sees_settled(reader, points, "impossible")
    reader.sees(".conflict b", ["1", "2"])
    reader.browser.save_screenshot("impossible.png")
    reader.click("[aria-label='Move up point 2']", "")
    sees_settled(reader, points[::-1], "possible")
    reader.browser.back()
    sees_settled(reader, points, "impossible")
    reader.browser.forward()
    sees_settled(reader, points[::-1], "possible")


def use_keyboard(reader: Reader) -> None:
    points = ["9 replies[i] == TIMEOUT is true", "8 return i + 1; runs",
              "12 connections++; runs"]
    focus(reader, ".row[data-place='11']")
    # Past the four outcomes of line 11.
    reader.press(Keys.ARROW_DOWN * 5)
    reader.press(Keys.SHIFT + Keys.ENTER)
    sees_settled(reader, points, "possible")
    reader.sees(".forbidden .count input", ["0"], "e.value")

    def enter(label: str, text: str) -> None:
        focus(reader, f"[aria-label='{label}']")
        reader.press(Keys.CONTROL + "a")
        reader.press(Keys.BACKSPACE + text + Keys.ENTER)

    enter("count of point 1", "3")
    reader.sees(".conflict b", ["1", "3"])
    enter("condition of point 2", "cuont > 1")
    reader.wait(lambda: "nearest names are count" in str(
        reader.values("[role=alert]")), lambda: "no error is shown")
    enter("condition of point 2", "")
    reader.sees("[role=alert]", [])
    enter("count of point 1", "2")
    sees_settled(reader, points, "possible")
    reader.reopen()
    sees_settled(reader, points, "possible")
    reader.click(".witnesses button", "TIMEOUT, TIMEOUT, OK")
    reader.sees(".row.lit .line", "4 5 6 7 8 9 10 11 15".split())
    reader.wait(lambda: "line 11 uses timeouts from line 10" in
                reader.values(".causes li"), lambda: "no causes are shown")
    reader.browser.save_screenshot("possible.png")
    enter("Name of the query", "Two <b>timeouts")
    reader.sees(".outcome-note", ["Saved in covpath-queries.txt."])
    focus(reader, ".primary")
    reader.press(Keys.ENTER)
    reader.wait(Path("scenario_test.c").exists, lambda: "nothing has come")


def main() -> None:
    with subprocess.Popen(["covpath", "serve", "--budget", "10"], text=True,
                          stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            with Reader(server.stdout.readline().strip()) as reader:
                reader.browser.execute_cdp_cmd(
                    "Browser.setDownloadBehavior",
                    {"behavior": "allow", "downloadPath": str(Path.cwd())})
                use_mouse(reader)
                use_keyboard(reader)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
