#!/usr/bin/python3
"""Uses the report of formats/pages.test, as a reader would.

Usage: browse-pages.py SITE
"""

import json
import subprocess
import sys
from pathlib import Path

from selenium.webdriver.common.keys import Keys

sys.dont_write_bytecode = True
from browse import Reader  # noqa: E402

IN_SIGHT = ("e.getBoundingClientRect().bottom > 0 && "
            "e.getBoundingClientRect().top < innerHeight")


def go(reader: Reader, route: str) -> None:
    address = reader.browser.current_url.split("#")[0]
    reader.browser.get(f"{address}#{route}")


def choose(reader: Reader, criterion: str) -> None:
    """On a function's page."""
    reader.click("#top a", criterion)
    reader.sees(".score > span:first-child", [criterion],
                "e.textContent.split(' ')[0]")


def read_file(reader: Reader) -> None:
    reader.click("td a", "lib/")
    reader.click("td a", "price.cpp")
    line = "Number(e.dataset.line)"
    reader.sees(".row.open", [5, 9, 10, 11], line)
    reader.sees(".row.partial", [4, 16, 18], line)
    reader.sees(".row.infeasible", [19], line)
    reader.sees(".row.excluded", [21], line)
    for key, wanted in zip("nnnp", [4, 5, 9, 5]):
        reader.press(key)
        reader.sees(".row.picked", [wanted], line)
    reader.click(".row code", "count * 3")
    reader.sees(".tests a", ["./shop 1", "./shop 5"])
    reader.sees(".row.picked .survivor", ["M"])
    reader.click(".row code", "count > 4")
    reader.sees("#details p:nth-of-type(2)",
                ["No test does this: member is false"])
    reader.click("#details a", "price")
    reader.sees("h1", ["price(int, bool)"])


def read_function(reader: Reader) -> None:
    reader.click(".node text", "total -= 2")
    reader.sees(".tests a", ["./shop 5"])
    choose(reader, "mcdc")
    reader.click(".filter a", "open")
    reader.click(".requirements a", "member is false")
    reader.sees(".vectors tbody tr",
                ["TTtrue✓./shop 5", "TFfalse✗missing", "F-false✓./shop 1"])
    choose(reader, "node")
    reader.sees(".filter a[aria-current]", [True],
                "e.textContent.startsWith('All')")
    reader.click(".requirements a", "count < 0 is true")
    reader.sees(".reason",
                ["It does not count, because counts are unsigned in the till"])
    choose(reader, "edge-pair")
    reader.click(".requirements a", "count > 4 is true, then member is true")
    reader.sees(".path li:last-child", ["which leads to line 17"])

    reader.browser.set_window_size(1280, 800)
    columns = "e.clientWidth / 7.6 - 12 >= 90"
    reader.sees("[aria-label=Source]", [False], columns)
    reader.click("button", "↔")
    reader.sees("[aria-label=Source]", [True], columns)
    reader.click("button", "↔")
    reader.browser.set_window_size(500, 800)
    reader.reopen()
    reader.sees("#details h3", [True], IN_SIGHT)
    reader.sees("html", [True], "e.scrollWidth <= innerWidth")
    reader.browser.set_window_size(1400, 900)


def search(reader: Reader) -> None:
    reader.press("/")
    reader.sees("h1", ["Search"])
    reader.press("price.cpp:5")
    reader.sees(".hits a", ["lib/price.cpp:5"])
    reader.press(Keys.ENTER)
    reader.sees("#details p:last-of-type", ["No test ran it."])
    reader.click("#top a", "Suite")
    reader.sees("h1", ["Suite"])
    reader.press("/")
    reader.press("const char *text, FILE")
    reader.click(".hits a", "(char const*, _IO_FILE*)")
    choose(reader, "node")
    reader.click(".requirements a", "!file is true")
    reader.sees(".requirements a[aria-current] .line", ["5"])
    reader.sees(".row.lit .line", ["5"])
    reader.press(Keys.ESCAPE)

    go(reader, "q=receipt")
    reader.sees("td.name a", [True, True], "e.scrollWidth <= e.clientWidth")


def read_claims(reader: Reader) -> None:
    go(reader, "view=suite")
    pruning = json.loads(subprocess.run(
        ["covpath", "prune", "--format", "json"], check=True,
        capture_output=True).stdout)
    reader.sees(".card:first-child .muted",
                ["1 of them not for coverage, but for the reason shown"])
    reader.sees(".card:last-child strong",
                [f"{pruning['seconds_saved'] * 1000:.1f} ms"])
    reader.click("td a", "./shop 5")
    reader.sees(".alone li", [True] * 3, "e.textContent.includes('price')")

    go(reader, "criterion=def-use&q=last")
    reader.click("td a", "last")
    reader.click(".requirements a", "set at column 12, then used at line 34")
    reader.sees("#details h3", ["?Not knownClear"])
    choose(reader, "edge-pair")
    reader.click(".requirements a", "then on the next turn turn < turns")


def get_about(reader: Reader) -> None:
    go(reader, "by=function")
    reader.click("th button", "edge-pair")
    reader.sees("tbody tr:first-child .coverage b", ["0.0%"])
    reader.click(".more", "Show more")
    reader.click("td a", "spare440")
    reader.sees("h1", ["spare440(int)"])
    reader.browser.back()
    reader.sees("td a[title='spare440(int)']", [True], IN_SIGHT)

    go(reader, "criterion=mcdd&file=lib/price.cpp&line=900")
    reader.sees("#unknown code", ["line=900", "criterion=mcdd"])
    go(reader, "file=lib/spare.cpp&line=449")
    reader.sees("#unknown code", [])
    reader.sees(".row.picked .line", [True], IN_SIGHT)
    colour = "getComputedStyle(e).backgroundColor"
    reader.sees(".row.picked", ["rgb(253, 236, 232)"], colour)
    reader.click("#top button", "")
    reader.sees(".row.picked", ["rgb(53, 28, 26)"], colour)


def main() -> None:
    with Reader((Path(sys.argv[1]).resolve() / "index.html").as_uri()) as one:
        for part in (read_file, read_function, search, read_claims, get_about):
            part(one)


if __name__ == "__main__":
    main()
