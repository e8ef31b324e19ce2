"""Measures the reading of large and awkward card tables, and the growth of each pattern's time.

    python tests/benchmarks/card_tables.py [WORD_OF_A_TABLE'S_NAME]

Each table is read in a process of its own, with at most 1 GB of memory and 20 s of processor time.
"""

import importlib
import itertools
import pkgutil
import re
import resource
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import dwarven_smithy as ds
from dwarven_smithy import _cards
from dwarven_smithy._records import recipes


def usual(size):
    ores = [f"Ore {n},metal,10,1,2,,," for n in range(size // 5)]
    items = [
        f'Ring {n},tool,2,9,,"2x Ore {n // 4}, Ore 1",discount Ore {n // 4},Text {n}.'
        for n in range(size - len(ores))
    ]
    return ["name,kind,copies,value,price,recipe,ability,text", *ores, *items]


def counts():
    ores = [f"ore-{n}" for n in range(97)]
    items = [f"ring-{n},item,1,{','.join('1' + '0' * 95 + '1')}" for n in range(4900)]
    return [",".join(["id,kind,copies", *ores]), *(f"{ore},metal,9" for ore in ores), *items]


def own_columns(cell):
    header = ",".join(["id,kind", *(f"own {n}" for n in range(98))])
    return [header, *(f"c{n},gem{f',{cell}' * 98}" for n in range(5000))]


def filled(column, cell):
    """As many cards with this cell as the limits allow."""
    size = min(4999, 16_000_000 // (len(cell.replace("?", "9999").encode()) + 20))
    return [
        f"id,kind,{column}",
        "tin,metal",
        *(f'c{n},item,"{cell.replace("?", str(n))}"' for n in range(size)),
    ]


MARKS = "\u0301\u0316"
TABLES = {
    "600 cards.csv": lambda: usual(600),
    "600 cards.xlsx": lambda: usual(600),
    "5,000 cards.csv": lambda: usual(5000),
    "5,000 cards.xlsx": lambda: usual(5000),
    "50,000 cards.csv": lambda: usual(50_000),
    "5,000 misspelt recipes.csv": lambda: [r.replace("2x Ore", "2x Oar") for r in usual(5000)],
    "97 columns of counts.csv": counts,
    "98 columns of notes.csv": lambda: own_columns("A note of some length"),
    "long recipes.csv": lambda: filled("recipe", "999 tin+" * 600),
    "long words in recipes.csv": lambda: filled(
        "recipe", ", ".join(f"2x {n} ? " + "a " * 45 for n in range(45))
    ),
    "long abilities.csv": lambda: filled(
        "ability", ";".join(f"discount ? {n}" + " tin" * 55 for n in range(20))
    ),
    "long names.csv": lambda: filled("name", "ž " * 2400),
    "piled accents.csv": lambda: filled("text", "a" + MARKS * 2400),
    "piled accents in huge cells.csv": lambda: filled("text", "a" + MARKS * 60_000),
    "accents at the limit.csv": lambda: filled("text", ("a" + MARKS * 50) * 49),
    "huge titles.csv": lambda: [",".join(["\ufdfa" * 1000] * 50)] * 100,
    "line ends.csv": lambda: ["\r" * 16_000_000],
    "commas.csv": lambda: ["id,kind", *["," * 999_000] * 16],
}


def read(path):
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
    warnings.simplefilter("ignore")
    start = time.process_time()
    try:
        outcome = f"{len(ds.load_cards(path)):,} cards"
    except ds.SmithyError as error:
        outcome = " ".join(str(error).replace(path, "").split())[:90]
    peak = re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())
    memory = int(peak[1]) if peak else resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"{time.process_time() - start:5.2f} s {memory // 1024:4} MB  {outcome}")


def measure_tables(folder, word):
    for name in (name for name in TABLES if word in name):
        text = folder / "table.csv"
        text.write_text("\n".join(TABLES[name]()), encoding="utf-8")
        path = text.with_suffix(Path(name).suffix)
        if path != text:
            ds.save_cards(ds.load_cards(text), path)
        print(f"{name:34}", end="", flush=True)
        if subprocess.run([sys.executable, __file__, "--read", path]).returncode:
            print("passed a cap")


def patterns():
    names = [f"{_cards.__name__}.{found.name}" for found in pkgutil.iter_modules(_cards.__path__)]
    for module in (recipes, *map(importlib.import_module, names)):
        for value in vars(module).values():
            members = value if isinstance(value, list) else [value]
            yield from (member for member in members if isinstance(member, re.Pattern))


def cost(pattern, text):
    """A pattern that is written to be searched for is searched for; the others must fit whole."""
    is_sought = pattern.pattern.startswith(("(?<!", "([", "^", "_x", "[\0"))
    start = time.process_time()
    pattern.findall(text) if is_sought else pattern.fullmatch(text)
    return time.process_time() - start


def measure_patterns():
    runs = [*" \r\n\t;'\"0x_-(a", "1 ", " x", " (1", "' ", "-a", " 000", "_x00"]
    starts = ["", "1", "2 x", "a ", "name:cs", ";"]
    texts = [start + run * 50_000 + "!\n" for start, run in itertools.product(starts, runs)]
    found = set(patterns())
    worst = max(cost(pattern, text) for pattern in found for text in texts)
    print(f"{len(found)} patterns on {len(texts)} runs of 50,000: at worst {worst:.3f} s")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--read"]:
        read(sys.argv[2])
    else:
        with tempfile.TemporaryDirectory() as scratch:
            measure_tables(Path(scratch), "".join(sys.argv[1:]))
        if not sys.argv[1:]:
            measure_patterns()
