import os
import random
import re
import subprocess
import tempfile
from pathlib import Path

import example

# Root reads everything until it gives up these capabilities.
WITHOUT_PRIVILEGE = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []


def unescape(line):
    return re.sub(rb"\\([0-7]{3})", lambda match: bytes([int(match[1], 8)]), line)


class ChecksumDirectory(example.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.random = random.Random(1)

    def add_file(self, name, size=100):
        path = self.root / os.fsdecode(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.random.randbytes(size))
        return path

    def assert_matches_cksum(self, result, files):
        expected = subprocess.check_output(["cksum", "--zero", *files]).split(b"\0")[:-1]
        self.assertCountEqual(map(unescape, result.stdout.splitlines()), expected)

    def test_many_more_files_than_the_queue_holds(self):
        files = [self.add_file(f"{i % 7}/{i % 3}/{i}", i) for i in range(1000)]
        files += [self.add_file(f"large-{size}", size) for size in (65535, 65536, 65537, 3_000_000)]
        result = example.run(self.root)
        self.assert_exit(result, 0, b"files read: 1004, failed: 0")
        self.assert_matches_cksum(result, files)

    def test_odd_names_stay_on_one_line(self):
        names = ["a b", "-n", "line\nbreak", "back\\012slash", "%s%n", "\x1b[2J", "naïve", b"\xff\xfe", "x" * 255]
        files = [self.add_file(name) for name in names]
        result = example.run(self.root)
        self.assert_exit(result, 0)
        self.assert_matches_cksum(result, files)
        self.assertNotIn(b"\x1b", result.stdout)

    def test_passes_over_links_and_special_files(self):
        file = self.add_file("directory/file")
        for name, target in {"loop": "loop", "directory/up": "..", "dangling": "gone", "alias": file}.items():
            (self.root / name).symlink_to(target)
        os.mkfifo(self.root / "pipe")
        result = example.run(self.root)
        self.assert_exit(result, 0)
        self.assert_matches_cksum(result, [file])

    def test_follows_a_link_named_on_the_command_line(self):
        self.add_file("directory/file")
        (self.root / "link").symlink_to("directory")
        result = example.run(self.root / "link")
        self.assert_exit(result, 0)
        self.assert_matches_cksum(result, [self.root / "link/file"])

    def test_reports_what_it_cannot_read_and_does_the_rest(self):
        readable = self.add_file("readable")
        forbidden = [self.add_file("secret"), self.add_file("closed/file").parent]
        for path in forbidden:
            path.chmod(0)
        result = example.run(self.root, launcher=WITHOUT_PRIVILEGE)
        for path in forbidden:
            self.assert_exit(result, 1, b"Permission denied: %s\n" % bytes(path))
        self.assert_matches_cksum(result, [readable])

    def test_empty_directory(self):
        result = example.run(self.root)
        self.assert_exit(result, 0, b"files read: 0, failed: 0")
        self.assertEqual(result.stdout, b"")

    def test_bad_arguments(self):
        (self.root / "dangling").symlink_to("gone")
        self.assert_exit(example.run(self.root / "dangling"), 1, b"Broken symbolic link")
        self.assert_exit(example.run(self.root / "gone"), 1, b"No such file or directory")
        self.assert_exit(example.run(""), 1, b"No such file or directory")
        self.assert_exit(example.run(), 2, b"usage")

    def test_fails_when_it_cannot_write(self):
        self.add_file("file")
        self.assert_exit(example.run_onto_full_disk(self.root), 1, b"cannot write")


example.main()
