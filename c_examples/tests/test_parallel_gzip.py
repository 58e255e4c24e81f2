import os
import random
import re
import subprocess
import unittest
from pathlib import Path

import example

BLOCK = 256 * 1024


class ParallelGzip(example.TestCase):
    def round_trip(self, data, *arguments):
        result = example.run(*arguments, input=data)
        self.assert_exit(result, 0)
        restored = subprocess.check_output(["gzip", "-d"], input=result.stdout)
        self.assertTrue(restored == data, f"{len(data)} bytes came back as {len(restored)} others")
        return result.stdout

    def test_sizes_around_a_block(self):
        for size in (0, 1, BLOCK - 1, BLOCK, BLOCK + 1):
            with self.subTest(size=size):
                self.round_trip(random.Random(size).randbytes(size))

    def test_keeps_order_when_slow_and_quick_blocks_alternate(self):
        data = b"".join(bytes([i]) * BLOCK if i % 3 else random.Random(i).randbytes(BLOCK) for i in range(20))
        compressed = self.round_trip(data, "4")
        self.assertLess(len(compressed), len(data) / 2)
        self.assertTrue(compressed == self.round_trip(data, "1"), "the output depends on the thread count")

    @unittest.skipIf(example.UNDER_VALGRIND, "the memory would be Valgrind's")
    def test_memory_is_bounded(self):
        process = self.start("2", stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
        for _ in range(128):
            process.stdin.write(bytes(1 << 20))
        peak_kib = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])
        process.stdin.close()
        self.assertEqual(process.wait(example.DEADLINE_SECONDS), 0)
        self.assertLess(peak_kib, 24 * 1024)

    def test_stops_reading_endless_input_when_it_cannot_write(self):
        with open("/dev/zero", "rb") as endless:
            self.assert_exit(example.run_onto_full_disk("2", stdin=endless), 1, b"cannot write")

    def test_fails_when_it_cannot_read(self):
        directory = os.open(Path(__file__).parent, os.O_RDONLY)
        self.addCleanup(os.close, directory)
        self.assert_exit(example.run(stdin=directory), 1, b"cannot read")

    def test_bad_thread_counts(self):
        for count in ("0", "-1", "2x", "", "4294967297"):
            self.assert_exit(example.run(count, input=b""), 2, b"THREADS must be a number")


example.main()
