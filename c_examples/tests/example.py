"""Runs the example whose command line is this script's arguments: the program, perhaps behind Valgrind."""

import subprocess
import sys
import time
import unittest

COMMAND = sys.argv[1:]
UNDER_VALGRIND = len(COMMAND) > 1
DEADLINE_SECONDS = 120


def run(*arguments, launcher=(), **streams):
    streams.setdefault("stdout", subprocess.PIPE)
    return subprocess.run(
        [*launcher, *COMMAND, *arguments], stderr=subprocess.PIPE, timeout=DEADLINE_SECONDS, **streams
    )


def run_onto_full_disk(*arguments, **streams):
    with open("/dev/full", "wb") as full:
        return run(*arguments, stdout=full, **streams)


class TestCase(unittest.TestCase):
    def assert_exit(self, result, status, message=b""):
        self.assertEqual(result.returncode, status, result.stderr.decode(errors="replace"))
        self.assertIn(message, result.stderr)

    def start(self, *arguments, **streams):
        process = self.enterContext(subprocess.Popen([*COMMAND, *arguments], **streams))
        self.addCleanup(process.kill)
        return process

    def wait_for(self, observe, expected):
        deadline = time.monotonic() + DEADLINE_SECONDS
        while (seen := observe()) != expected and time.monotonic() < deadline:
            time.sleep(0.005)
        self.assertEqual(seen, expected)


def main():
    unittest.main(argv=sys.argv[:1], verbosity=2)
