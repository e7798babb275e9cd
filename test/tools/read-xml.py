#!/usr/bin/env python3
"""Parses XML from standard input, and prints what its readers take from it.

Usage: read-xml.py cobertura|svg
"""

import json
import os
import sys
from xml.etree.ElementTree import Element, parse

SVG = "{http://www.w3.org/2000/svg}"


def show_cobertura(root: Element) -> None:
    at_root = root.findtext("sources/source") == os.getcwd()
    print(f"{root.get('lines-covered')} of {root.get('lines-valid')} lines,",
          f"{root.get('branches-covered')} of {root.get('branches-valid')}",
          "branches,", "at the root" if at_root else "elsewhere")
    for package in root.findall("packages/package"):
        print("package", json.dumps(package.get("name")))
        for file in package.findall("classes/class"):
            print(f"file {json.dumps(file.get('filename'))}:", *(
                f"{line.get('number')}:{line.get('hits')}"
                + f"[{line.get('condition-coverage')}]"
                * (line.get("branch") == "true")
                for line in file.findall("lines/line")))
            print("methods", json.dumps(
                [one.get("name") for one in file.findall("methods/method")]))


def show_svg(root: Element) -> None:
    for shape in root.findall(f"{SVG}g/{SVG}g"):
        print(f"{shape.findtext(SVG + 'title')} {shape.get('class')}:",
              " / ".join((text.text or "").strip()
                         for text in shape.findall(SVG + "text")))


{"cobertura": show_cobertura, "svg": show_svg}[sys.argv[1]](
    parse(sys.stdin.buffer).getroot())
