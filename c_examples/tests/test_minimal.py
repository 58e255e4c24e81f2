import subprocess

import example


class Minimal(example.TestCase):
    def test_agrees_with_factor(self):
        factored = subprocess.check_output("seq 2 99999 | factor", shell=True).splitlines()
        primes = sum(len(line.split()) == 2 for line in factored)
        result = example.run()
        self.assert_exit(result, 0)
        self.assertEqual(result.stdout, b"%d primes below 100000\n" % primes)

    def test_fails_when_it_cannot_write(self):
        self.assert_exit(example.run_onto_full_disk(), 1)


example.main()
