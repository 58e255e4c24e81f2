"""Compiles each C and C++ block of the README and docs/, runs those with a main, and follows the links between files."""

import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

PROJECT = Path(__file__).parents[2]
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").rglob("*.md"))]
COMPILERS = {"c": [os.environ["CC"], "-std=gnu11"], "cpp": [os.environ["CXX"], "-std=c++17"]}
CODE_BLOCK = re.compile(r"^ *```(?P<language>\w*)\n(?P<code>.*?)^ *```$", re.MULTILINE | re.DOTALL)
LINK_TO_FILE = re.compile(r"\]\((?!\w+:)([^)#]+)[^)]*\)")


def pkg_config(option):
    return shlex.split(subprocess.check_output(["pkg-config", option, "tp_executor"], text=True))


class Docs(unittest.TestCase):
    def assert_succeeds(self, command, directory):
        result = subprocess.run(command, cwd=directory, stdin=subprocess.DEVNULL, capture_output=True, timeout=300)
        self.assertEqual(result.returncode, 0, (result.stdout + result.stderr).decode(errors="replace"))

    def check_block(self, page, block, directory):
        line = block.string.count("\n", 0, block.start("code")) + 1
        source = Path(directory, f"block.{block['language']}")
        source.write_text(f'#line {line} "{page.name}"\n{block["code"]}', encoding="utf-8")
        build = [*COMPILERS[block["language"]], "-Wall", "-Wextra", "-Werror", source, *pkg_config("--cflags")]
        if re.search(r"\bint main\(", block["code"]):
            self.assert_succeeds([*build, *pkg_config("--libs"), "-pthread", "-o", "block"], directory)
            self.assert_succeeds(["./block"], directory)
        else:
            self.assert_succeeds([*build, "-c"], directory)

    def test_code_blocks(self):
        languages = set()
        for page in PAGES:
            for number, block in enumerate(CODE_BLOCK.finditer(page.read_text(encoding="utf-8")), 1):
                if block["language"] in COMPILERS:
                    languages.add(block["language"])
                    with self.subTest(page=page.name, block=number), tempfile.TemporaryDirectory() as directory:
                        self.check_block(page, block, directory)
        self.assertEqual(languages, set(COMPILERS), "a language has no block: has the fence's syntax changed?")

    def test_links(self):
        for page in PAGES:
            prose = re.sub(r"`[^`\n]*`", "", CODE_BLOCK.sub("", page.read_text(encoding="utf-8")))
            for target in LINK_TO_FILE.findall(prose):
                with self.subTest(page=page.name, target=target):
                    self.assertTrue((page.parent / target).exists())


unittest.main()
