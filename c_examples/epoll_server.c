// An HTTP server on loopback whose one event loop never blocks on a request.
//
//   GET /work/MILLISECONDS   blocks a worker for that long, as a database call would
//   GET /load                answered by the loop itself: how many requests are running and queued
//
// Finished work comes back through a collecting group's descriptor. A full queue is answered with 503, and a client
// that hangs up has its request cancelled. SIGTERM or SIGINT gives accepted requests a grace period to finish.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "common.h"

enum { THREADS = 4, QUEUE_CAPACITY = 4, MAX_CLIENTS = 128 };

// An event's tag is a client's index, or one of these.
enum { LISTENER = MAX_CLIENTS, SIGNALS, OUTCOMES };

// A client's slot is free once it has neither a socket nor a future.
struct client {
  int fd;               // -1 once closed
  tp_future_t *future;  // set from the submit until the outcome is collected
  uint64_t arrival;
  unsigned work_ms;
  size_t request_length;
  char request[4096];
};

struct server {
  tp_executor_t *pool;
  tp_group_t *requests;
  int epoll, signals;
  int listener;  // -1 once the server is stopping
  unsigned grace_seconds;
  uint64_t arrivals;
  struct client clients[MAX_CLIENTS];
};

static int require_success(int result, const char *what) {
  if (result < 0) err(EXIT_FAILURE, "%s", what);
  return result;
}

static void watch(const struct server *server, int operation, int fd, uint32_t events, uint32_t tag) {
  struct epoll_event event = {.events = events, .data.u64 = tag};
  require_success(epoll_ctl(server->epoll, operation, fd, &event), "epoll_ctl");
}

static void hang_up(struct client *client) {
  if (client->fd >= 0) close(client->fd);
  client->fd = -1;
}

// A reply this short fits in the socket's buffer, and a client that has gone needs none.
static void reply(struct client *client, const char *status, const char *body) {
  if (client->fd < 0) return;
  dprintf(client->fd, "HTTP/1.1 %s\r\nContent-Length: %zu\r\nConnection: close\r\n\r\n%s", status, strlen(body), body);
  hang_up(client);
}

// The only code that runs on a worker.
static void do_blocking_work(void *arg) {
  const struct client *client = arg;
  if (tp_sleep(client->work_ms * TP_MILLISECOND) == TP_INTERRUPTED) tp_fail(ECANCELED);
}

static void offload(struct server *server, struct client *client) {
  tp_task_t task = {.run = do_blocking_work, .arg = client};
  if (tp_group_submit(server->requests, &task, &client->future) == TP_OK) {
    watch(server, EPOLL_CTL_MOD, client->fd, EPOLLRDHUP, client - server->clients);
  } else {
    reply(client, "503 Service Unavailable", "busy\n");
  }
}

static void collect_outcomes(struct server *server) {
  tp_outcome_t outcome;
  while (tp_group_next(server->requests, 0, &outcome) == TP_OK) {
    struct client *client = outcome.arg;
    tp_future_free(client->future);
    client->future = NULL;
    if (outcome.status == TP_OK) {
      reply(client, "200 OK", "done\n");
    } else {
      reply(client, "503 Service Unavailable", "cancelled\n");
    }
  }
}

static void reply_with_load(const struct server *server, struct client *client) {
  tp_stats_t stats;
  require_ok(tp_get_stats(server->pool, &stats, sizeof stats));
  char body[64];
  snprintf(body, sizeof body, "running %" PRIu32 " queued %" PRIu64 "\n", stats.active_threads, stats.queued);
  reply(client, "200 OK", body);
}

static void route(struct server *server, struct client *client) {
  char digits[8], after;
  if (sscanf(client->request, "GET /work/%7[0-9]%c", digits, &after) == 2 && after == ' ') {
    client->work_ms = (unsigned)atoi(digits);
    offload(server, client);
  } else if (sscanf(client->request, "GET /load%c", &after) == 1 && after == ' ') {
    reply_with_load(server, client);
  } else {
    reply(client, "404 Not Found", "try /work/250 or /load\n");
  }
}

static void read_request(struct server *server, struct client *client) {
  size_t room = sizeof client->request - 1 - client->request_length;
  ssize_t length = read(client->fd, client->request + client->request_length, room);
  if (length <= 0) {
    if (length == 0 || errno != EAGAIN) hang_up(client);
    return;
  }
  client->request_length += length;
  client->request[client->request_length] = '\0';
  if (memmem(client->request, client->request_length, "\r\n\r\n", 4) != NULL) {
    route(server, client);
  } else if ((size_t)length == room) {
    reply(client, "431 Request Header Fields Too Large", "too long\n");
  }
}

static void serve_client(struct server *server, struct client *client) {
  if (client->future == NULL) {
    read_request(server, client);
  } else {
    // Only a hang-up is watched for during the work. The slot stays taken until the outcome arrives.
    tp_future_cancel(client->future);
    hang_up(client);
  }
}

// A free slot, or else that of the client who has been slowest to send a request.
static struct client *choose_slot(struct server *server) {
  struct client *slowest = NULL;
  for (struct client *client = server->clients; client < server->clients + MAX_CLIENTS; client++) {
    if (client->future != NULL) continue;
    if (client->fd < 0) return client;
    if (slowest == NULL || client->arrival < slowest->arrival) slowest = client;
  }
  return slowest;
}

static void accept_client(struct server *server) {
  struct client *client = choose_slot(server);
  if (client == NULL) return;  // outcomes are waiting to be collected
  hang_up(client);
  *client = (struct client){.fd = accept4(server->listener, NULL, NULL, SOCK_NONBLOCK), .arrival = server->arrivals++};
  if (client->fd >= 0) watch(server, EPOLL_CTL_ADD, client->fd, EPOLLIN, client - server->clients);
}

// The first signal starts the grace period. The next, from the alarm or from an impatient user, ends it.
static void stop(struct server *server) {
  struct signalfd_siginfo received;
  require_success((int)read(server->signals, &received, sizeof received), "cannot read a signal");
  if (server->listener < 0) {
    require_ok(tp_shutdown_now(server->pool, NULL, NULL));
    return;
  }
  close(server->listener);
  server->listener = -1;
  for (int i = 0; i < MAX_CLIENTS; i++) {
    if (server->clients[i].future == NULL) hang_up(&server->clients[i]);
  }
  require_ok(tp_shutdown(server->pool));
  alarm(server->grace_seconds);
}

static bool has_work(const struct server *server) {
  for (int i = 0; i < MAX_CLIENTS; i++) {
    if (server->clients[i].future != NULL) return true;
  }
  return false;
}

static void run_event_loop(struct server *server) {
  while (server->listener >= 0 || has_work(server)) {
    struct epoll_event event;  // one at a time, so that none is left over for a client that has just been closed
    int ready = epoll_wait(server->epoll, &event, 1, -1);
    if (ready < 0 && errno == EINTR) continue;
    require_success(ready, "epoll_wait");
    switch (event.data.u64) {
      case LISTENER:
        accept_client(server);
        break;
      case SIGNALS:
        stop(server);
        break;
      case OUTCOMES:
        collect_outcomes(server);
        break;
      default:
        serve_client(server, &server->clients[event.data.u64]);
    }
  }
}

static int open_signals(void) {
  signal(SIGPIPE, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGALRM);
  sigprocmask(SIG_BLOCK, &signals, NULL);
  return require_success(signalfd(-1, &signals, 0), "signalfd");
}

static int open_listener(unsigned port) {
  int fd = require_success(socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0), "socket");
  require_success(setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)), "setsockopt");
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t length = sizeof address;
  require_success(bind(fd, (struct sockaddr *)&address, length), "cannot take the port");
  require_success(listen(fd, SOMAXCONN), "listen");
  require_success(getsockname(fd, (struct sockaddr *)&address, &length), "getsockname");
  printf("listening on http://127.0.0.1:%u\n", ntohs(address.sin_port));
  if (!flush_output()) exit(EXIT_FAILURE);
  return fd;
}

int main(int argc, char **argv) {
  if (argc > 3) errx(EXIT_USAGE, "usage: epoll_server [PORT [GRACE_SECONDS]]");
  unsigned port = argc > 1 ? number_argument("PORT", argv[1], 0, UINT16_MAX) : 0;  // 0: any free port
  static struct server server;
  server.grace_seconds = argc > 2 ? number_argument("GRACE_SECONDS", argv[2], 1, 3600) : 5;
  for (int i = 0; i < MAX_CLIENTS; i++) server.clients[i].fd = -1;
  server.signals = open_signals();  // before the pool, whose workers inherit this thread's signal mask
  server.listener = open_listener(port);

  tp_config_t config;
  tp_config_init(&config, sizeof config);
  config.name = "request";
  config.core_threads = THREADS;
  config.queue_capacity = QUEUE_CAPACITY;
  config.policy = TP_POLICY_ABORT;
  require_ok(tp_executor_new(&config, &server.pool));
  require_ok(tp_group_new(server.pool, TP_GROUP_COLLECT, &server.requests));

  server.epoll = require_success(epoll_create1(0), "epoll_create1");
  watch(&server, EPOLL_CTL_ADD, server.listener, EPOLLIN, LISTENER);
  watch(&server, EPOLL_CTL_ADD, server.signals, EPOLLIN, SIGNALS);
  watch(&server, EPOLL_CTL_ADD, tp_group_fd(server.requests), EPOLLIN, OUTCOMES);
  run_event_loop(&server);

  tp_group_free(server.requests);
  tp_executor_free(server.pool);
  return EXIT_SUCCESS;
}
