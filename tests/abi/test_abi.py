"""Compares the ABI of the header and the shared library with record.txt.

    test_abi.py LIBRARY [--update]

A new line in the record is a compatible change. A changed or removed one breaks programs that are already built and
needs a new SONAME, except that tp_config_t and tp_stats_t may grow at the end.
"""

import argparse
import difflib
import re
import subprocess
import sys
import tempfile
from pathlib import Path

RECORD = Path(__file__).with_name("record.txt")
HEADER = Path(__file__).parents[2] / "include/tp_executor.h"
STRUCT = re.compile(r"typedef struct (tp_\w+) \{(.*?)\} \w+;")


def output_of(*command, **options):
    return subprocess.check_output(command, text=True, **options)


def constants():
    macros = output_of("cc", "-E", "-dM", HEADER)
    return sorted(re.findall(r"^#define (TP_(?!VERSION_|NODISCARD|EXECUTOR_H).*)", macros, re.MULTILINE))


def layouts(header):
    """Asks the compiler where each field lies."""
    prints = []
    for struct, body in STRUCT.findall(header):
        prints.append(f'printf("{struct}: size %zu, alignment %zu\\n", sizeof({struct}), _Alignof({struct}));')
        for field in body.split(";")[:-1]:
            name = re.search(r"\w+$", field)[0]
            prints.append(f'printf("{struct}: at %zu, {field.strip()}\\n", offsetof({struct}, {name}));')
    with tempfile.TemporaryDirectory() as directory:
        program = f'#include <stdio.h>\n#include "{HEADER}"\nint main(void) {{ {" ".join(prints)} }}'
        output_of("cc", "-x", "c", "-", "-o", f"{directory}/layouts", input=program)
        return output_of(f"{directory}/layouts").splitlines()


def declarations(header):
    """The typedefs and functions, without the parameters' names."""
    found = [text.strip() for text in STRUCT.sub("", header).split(";") if "tp_" in text]
    return sorted(re.sub(r"( |(?<= \*)|(?<=\*\*))\w+(?=[,)])", "", text) for text in found)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library")
    parser.add_argument("--update", action="store_true", help="rewrite the record")
    arguments = parser.parse_args()

    header = " ".join(output_of("cc", "-std=c11", "-E", "-P", "-DTP_NODISCARD=", HEADER).split())
    declared = set(re.findall(r"\b(tp_\w+)\(", header))
    exported = set(output_of("nm", "--dynamic", "--defined-only", "--just-symbols", arguments.library).split())
    if exported != declared:
        sys.exit(f"only exported: {sorted(exported - declared)}\nonly declared: {sorted(declared - exported)}")

    soname = re.findall(r"SONAME +(.*)", output_of("objdump", "--private-headers", arguments.library))
    abi = [*soname, *constants(), *layouts(header), *declarations(header)]
    if arguments.update:
        RECORD.write_text("\n".join(abi) + "\n")
    changes = list(difflib.unified_diff(RECORD.read_text().splitlines(), abi, "recorded", "built", lineterm=""))
    if changes:
        sys.exit("\n".join([*changes, "", __doc__]))


main()
