import http.client
import signal
import subprocess

import example

THREADS = 4
QUEUE_CAPACITY = 4
MAX_CLIENTS = 128
ENDLESS_WORK = "/work/9999999"
DONE = (200, b"done\n")
CANCELLED = (503, b"cancelled\n")


def answer(connection):
    response = connection.getresponse()
    return response.status, response.read()


class EpollServer(example.TestCase):
    def start_server(self, grace_seconds=3600):
        self.server = self.start("0", str(grace_seconds), stdout=subprocess.PIPE)
        self.port = int(self.server.stdout.readline().rsplit(b":", 1)[1])

    def tearDown(self):
        self.server.terminate()
        self.assert_server_ends()

    def assert_server_ends(self):
        self.assertEqual(self.server.wait(example.DEADLINE_SECONDS), 0)

    def connect(self):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=example.DEADLINE_SECONDS)
        self.addCleanup(connection.close)
        connection.connect()
        return connection

    def ask(self, path):
        connection = self.connect()
        connection.request("GET", path)
        return connection

    def wait_for_load(self, requests):
        load = b"running %d queued %d\n" % (min(requests, THREADS), max(requests - THREADS, 0))
        self.wait_for(lambda: answer(self.ask("/load")), (200, load))

    def occupy(self, requests):
        """Holds workers, and then queue places, until the connections that it returns are closed."""
        connections = []
        for _ in range(requests):
            connections.append(self.ask(ENDLESS_WORK))
            self.wait_for_load(len(connections))
        return connections

    def test_serves_others_while_a_request_blocks(self):
        self.start_server()
        (blocked,) = self.occupy(1)
        self.assertEqual(answer(self.ask("/work/1")), DONE)
        blocked.close()

    def test_sheds_load_and_cancels_for_clients_that_leave(self):
        self.start_server()
        connections = self.occupy(THREADS + QUEUE_CAPACITY)
        self.assertEqual(answer(self.ask("/work/0")), (503, b"busy\n"))
        while connections:
            connections.pop().close()
            self.wait_for_load(len(connections))
        self.assertEqual(answer(self.ask("/work/0")), DONE)

    def test_sigterm_lets_accepted_requests_finish(self):
        self.start_server()
        idle = self.connect()
        running = self.occupy(THREADS)
        queued = self.ask("/work/1")
        self.wait_for_load(THREADS + 1)
        self.server.send_signal(signal.SIGTERM)
        self.assertEqual(idle.sock.recv(1), b"")
        for connection in running:
            connection.close()
        self.assertEqual(answer(queued), DONE)
        self.assert_server_ends()

    def test_cancels_what_outlasts_the_grace_period(self):
        self.start_server(grace_seconds=1)
        connections = self.occupy(THREADS + 1)
        self.server.send_signal(signal.SIGTERM)
        self.assertEqual([answer(connection) for connection in connections], [CANCELLED] * (THREADS + 1))
        self.assert_server_ends()

    def test_silent_clients_block_neither_service_nor_shutdown(self):
        self.start_server()
        silent = [self.connect() for _ in range(MAX_CLIENTS + 10)]
        self.assertEqual(answer(self.ask("/work/0")), DONE)
        self.assertEqual(silent[0].sock.recv(1), b"")

    def test_request_that_arrives_in_pieces(self):
        self.start_server()
        client = self.connect().sock
        client.sendall(b"GET /work/1 HTTP/1.1\r\n\r")
        self.wait_for_load(0)
        client.sendall(b"\n")
        self.assertTrue(client.recv(100).startswith(b"HTTP/1.1 200 "))

    def test_bad_requests(self):
        self.start_server()
        for path in ("/", "/work/", "/work/-1", "/work/1x", "/work/99999999999", "/loads"):
            self.assertEqual(answer(self.ask(path))[0], 404, path)
        client = self.connect().sock
        client.sendall(bytes(4095))
        self.assertTrue(client.recv(100).startswith(b"HTTP/1.1 431 "))

    def test_bad_ports(self):
        self.start_server()
        self.assert_exit(example.run(str(self.port)), 1, b"cannot take the port")
        self.assert_exit(example.run("65536"), 2, b"PORT must be a number")


example.main()
