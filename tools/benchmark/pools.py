"""Makes random inputs, most of them well formed, for three programs."""

from random import Random


def some(rng: Random, pieces: list[str], most: int) -> str:
    return "".join(rng.choices(pieces, k=rng.randint(0, most)))


def damaged(rng: Random, text: str, junk: str) -> str:
    """Every fourth text is cut off, or loses or gains a character."""
    at = rng.randint(0, len(text))
    return rng.choices(
        [text, text[:at], text[:at] + text[at + 1:],
         text[:at] + rng.choice(junk) + text[at:]], [9, 1, 1, 1])[0]


def json_string(rng: Random) -> str:
    units = [f"\\u{rng.randrange(1 << rng.randint(1, 16)):04{case}}"
             for case in "xX"]
    pair = (f"\\u{rng.randrange(0xd800, 0xdc00):x}"
            f"\\u{rng.randrange(0xdc00, 0xe000):x}")
    escapes = ["\\" + letter for letter in 'bfnrt"\\/']
    return '"' + some(rng, [*"abc xyz09", *escapes, *units, pair], 5) + '"'


def json_value(rng: Random, depth: int) -> str:
    kind = rng.randrange(6 if depth < 3 else 4)
    blank = some(rng, [*" \t\n"], 1)
    if kind == 0:
        return blank + rng.choice(["null", "true", "false"])
    if kind == 1:
        return (rng.choice(["", "-"]) + str(rng.randrange(10 ** rng.randint(
            1, 11))) + rng.choice(["", "", ".5", ".125", "e3", "E-2", "e+1"]))
    if kind < 4:
        return json_string(rng) + blank
    items = [("" if kind == 4 else f"{json_string(rng)}{blank}:")
             + json_value(rng, depth + 1) for _ in range(rng.randint(0, 3))]
    start, end = ("[", "]") if kind == 4 else ("{", "}")
    return start + blank + f"{blank},".join(items) + end


def json_input(rng: Random) -> str:
    return damaged(rng, json_value(rng, 0), '[]{}",:\\u0gG-. ')


def lua_input(rng: Random) -> str:
    letters = [*"aabbcAZ019 ()._-\t"]
    classes = ["%" + name for name in "acdglpsuwxADSW.("]
    sets = ["[" + rng.choice(["", "^"]) + some(
        rng, ["a", "b", "a-c", "0-5", "%d", "%]", "-"], 3) + "]"
        for _ in range(4)]
    items = [single + rng.choice(["", "", "*", "+", "-", "?"])
             for single in [*"aabbc1 ..", *rng.sample(classes, 6), *sets]]
    groups = [f"({some(rng, items, 2)})" for _ in range(4)]
    pattern = (rng.choice(["", "", "", "^"]) + some(
        rng, [*items, *groups, "%b()", "%1", "%f" + sets[0]], 4)
        + rng.choice(["", "", "", "$"]))
    return "\n".join([damaged(rng, pattern, "%[]()^$bf0"),
                      some(rng, letters, 12),
                      some(rng, ["x", "%0", "%1", "%2", "%%"], 3)])


def yaml_scalar(rng: Random) -> str:
    words = ["a", "bc", "1", "-", "é", " ", " ", "\t", ":", "#", ",", "?"]
    if rng.randrange(2) == 0:
        return "w" + some(rng, [*words, "\n  ", "\n\n  ", "\n", "\r\n "], 6)
    lines = [" " * rng.choice([0, 1, 2, 2, 2, 3, 4]) + some(rng, words, 3)
             + rng.choice(["\n", "\n", "\n\n", "\r\n"])
             for _ in range(rng.randint(0, 4))]
    return (rng.choice("|>") + some(rng, [*"+-120"], 2)
            + rng.choice(["", "", " ", " # c"]) + "\n" + "".join(lines))


def yaml_input(rng: Random) -> str:
    forms = ["{}\n", "k: {}\n", "- {}\n", "k:\n  - {}\n", "[{}]\n", "---\n",
             "...\n"]
    return damaged(rng, "".join(rng.choice(forms).format(yaml_scalar(rng))
                                for _ in range(rng.randint(1, 2))),
                   "\t\n :#[]{}")
