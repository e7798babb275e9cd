#!/usr/bin/python3
"""Uses an HTML report in headless Chromium, as a reader would.

Usage: browse.py prime|hostile|mutants SITE

It runs under the system's Python, which has Debian's Selenium.
"""

import os
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Callable

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.keys import Keys

PATIENCE = 60  # Seconds. It bounds only a test that fails.


class Reader:
    """On leaving, it fails if the console has any message."""

    def __init__(self, address: str) -> None:
        options: Any = webdriver.ChromeOptions()
        for flag in ("headless disable-gpu disable-quic no-first-run "
                     "disable-background-networking disable-component-update "
                     "disable-sync disable-dev-shm-usage "
                     "window-size=1400,900").split():
            options.add_argument("--" + flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        self.browser: Any = webdriver.Chrome(
            service=Service(shutil.which("chromedriver") or "chromedriver"),
            options=options)
        if address.startswith("file:"):
            self.browser.set_network_conditions(offline=True, latency=0,
                                                throughput=0)
        self.browser.get(address)

    def __enter__(self) -> "Reader":
        return self

    def __exit__(self, *_: object) -> None:
        messages = self.browser.get_log("browser")
        self.browser.quit()
        if messages:
            sys.exit(f"the console has {messages}")

    def values(self, selector: str, expression: str = "e.textContent") -> Any:
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])]"
            f".map((e) => {expression})", selector)

    def wait(self, check: Callable[[], Any], fault: Callable[[], str]) -> Any:
        deadline = time.monotonic() + PATIENCE
        while not (result := check()):
            if time.monotonic() > deadline:
                sys.exit(fault())
            time.sleep(0.02)
        return result

    def sees(self, selector: str, wanted: list[Any],
             expression: str = "e.textContent") -> None:
        self.wait(lambda: self.values(selector, expression) == wanted,
                  lambda: f"{selector} shows "
                  f"{self.values(selector, expression)}, not {wanted}")

    def click(self, selector: str, text: str) -> None:
        def is_clicked() -> bool:
            # The last click may draw the page anew at any moment.
            with suppress(StaleElementReferenceException):
                for element, shown in self.values(selector,
                                                  "[e, e.textContent]"):
                    if text in shown:
                        element.click()
                        return True
            return False

        self.wait(is_clicked, lambda: f"no {selector} holds {text}")

    def press(self, keys: str) -> None:
        self.browser.switch_to.active_element.send_keys(keys)

    def sees_lit(self, lines: list[int], edges: list[str]) -> None:
        self.sees(".row.lit .line", [str(line) for line in lines])
        self.sees(".edge.lit", edges, "e.dataset.edge")

    def reopen(self) -> None:
        address = self.browser.current_url
        self.browser.get("about:blank")
        self.browser.get(address)


def read_overview(reader: Reader) -> None:
    reader.sees(".card .label",
                ["node", "edge", "edge-pair", "prime-path", "def-use",
                 "mcdc"])
    reader.sees(".card[aria-current] b", ["7", "2", "1"])
    reader.click(".switch a", "Folders")
    reader.click("td a", "src/")
    reader.sees("td a", ["is_prime", "main"])
    reader.click("th button", "Open")
    reader.sees("td a", ["main", "is_prime"])
    reader.press("/")
    reader.press("IS_")
    reader.sees("td a", ["is_prime"])


def read_function(reader: Reader) -> None:
    reader.click("td a", "is_prime")
    reader.sees(".node", list("01234567"), "e.dataset.node")
    reader.sees(".row.open .line", ["8", "10"])
    reader.sees_lit([], [])

    reader.click(".requirements a", "++divisor < n is false (line 11)")
    reader.sees_lit([9, 11, 15], ["2-4", "4-6"])
    reader.sees(".node.lit", ["2", "4", "6"], "e.dataset.node")
    reader.sees(".reason", [
        "It can never run, because line 6 sets divisor = 1, "
        "n < 2 is false (line 7) and n == 2 is "
        "false (line 9), so ++divisor < n (line 11) is true."])
    stroke = "getComputedStyle(e).strokeWidth"
    reader.sees("[data-edge='2-4'] path", ["2.6px"], stroke)
    reader.sees("[data-edge='2-3'] path", ["1.3px"], stroke)

    reader.press(Keys.ARROW_UP)
    reader.sees_lit([9, 11, 12], ["2-4", "4-5"])
    reader.sees(".tests a", ["n121", "n49", "n5"])
    reader.reopen()
    reader.sees_lit([9, 11, 12], ["2-4", "4-5"])

    reader.click(".tests a", "n5")
    reader.sees_lit([6, 7, 9, 11, 12, 15], ["0-2", "2-4", "4-5", "4-6", "5-4"])
    reader.click("#test option", "All")
    reader.click("#top a", "def-use")
    reader.click(".requirements a", "set at column 10, then used at line 12")
    reader.sees_lit([11, 12], [])
    reader.sees("mark", ["divisor", "divisor"])
    reader.press(Keys.ESCAPE)
    reader.sees_lit([], [])


def read_suite(reader: Reader) -> None:
    reader.click("#top a", "edge-pair")
    reader.wait(lambda: "edge-pair" in reader.values("#top a[aria-current]"),
                lambda: "the criterion has not changed")
    reader.click("#top a", "Suite")
    reader.sees(".card strong", ["2", "1"])
    reader.sees(".reached", ["2 tests: 77.7%"])
    reader.click(".switch a", "Redundant")
    reader.sees("td a", [True, False], "e.parentElement.matches('.name')")
    reader.click("td.list a", "n")
    reader.sees(".role b", ["Kept. "])
    reader.sees("td a", ["is_prime", "main"])


def read_prime(reader: Reader) -> None:
    read_overview(reader)
    read_function(reader)
    read_suite(reader)
    colour = "getComputedStyle(e).backgroundColor"
    reader.sees("body", ["rgb(246, 247, 249)"], colour)
    reader.click("#top button", "")
    reader.sees("body", ["rgb(16, 19, 24)"], colour)


def read_hostile(reader: Reader) -> None:
    folder = "<b>&amp;\"'|`x`\\xff\\/"
    test = "</script><img src=x>\"'|```@all\\x0a&pick=#%41 \\xfd"
    reader.sees("td a", [folder, "new\\x0aline/"])
    reader.click("td a", folder)
    reader.sees("h1", [folder])
    reader.click("td a", "main")
    reader.sees(".comment", [
        '/* </script><img src=x onerror="alert(1)"> \\xfe ``` */'])
    reader.sees("[data-node='0'] text:last-child",
                ['puts("</script>\\"|&lt;\\\\N") > count'])
    reader.click(".requirements a", "is true")
    reader.click(".tests a", test)
    reader.reopen()
    reader.sees_lit([4, 5], ["0-1"])
    reader.sees("img", [])
    reader.click("#details a", test)
    reader.sees("h1", [test])


def read_mutants(reader: Reader) -> None:
    reader.click("#top a", "Mutants")
    reader.sees(".card strong", ["93.3%", "1", "2"])
    reader.sees(".role a", ["./two h 1", "./two p 9"])
    reader.sees("td.change code", ["n > 0", "n != 0"])
    reader.sees("td.change .remark", ["if (n > 0)"])
    reader.click("td summary", "and 1 more")
    reader.sees("td.list a",
                ["./two p 0 0", "./two p 1 1", "./two p 9", "./two p 9 1"])
    reader.click("td.place a", "two.c:4")
    reader.sees("h1", ["positive"])


def main() -> None:
    page = Path(sys.argv[2]).resolve() / "index.html"
    with Reader(page.as_uri()) as reader:
        {"prime": read_prime, "hostile": read_hostile,
         "mutants": read_mutants}[sys.argv[1]](reader)


if __name__ == "__main__":
    main()
