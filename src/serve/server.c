#include "serve/server.h"

#include <arpa/inet.h>
#include <errno.h>
#include <microhttpd.h>
#include <stdio.h>
#include <sys/random.h>
#include <unistd.h>

enum {
    IDLE_SECONDS = 120,
    POLL_MILLISECONDS = 1000,
};

// Any port passes, since a tunnel may use another.
static bool is_local_host(const char *host) {
    struct text whole = text_of(host ? host : "");
    size_t length = whole.length;
    while (length > 0 && whole.bytes[length - 1] >= '0' && whole.bytes[length - 1] <= '9') {
        length--;
    }
    struct text name =
        length > 0 && whole.bytes[length - 1] == ':' ? (struct text){host, length - 1} : whole;
    return text_is(name, "127.0.0.1") || text_is(name, "localhost") || text_is(name, "[::1]");
}

// It takes as long wherever they differ, so that a token cannot be found a digit at a time.
static bool has_token(const struct server *server, const char *url) {
    if (strlen(url) < SERVER_TOKEN_LENGTH + 2 || url[SERVER_TOKEN_LENGTH + 1] != '/') {
        return false;
    }
    int difference = 0;
    for (size_t index = 0; index < SERVER_TOKEN_LENGTH; index++) {
        difference |= url[index + 1] ^ server->token[index];
    }
    return difference == 0;
}

static const char *find_parameter(void *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, name);
}

// One request, and whether its reply was queued.
struct http_exchange {
    const struct server *server;
    struct MHD_Connection *connection;
    const char *url, *method;
    enum MHD_Result result;
};

static struct reply decide(const struct http_exchange *exchange) {
    struct MHD_Connection *connection = exchange->connection;
    const char *method = exchange->method;
    if (!is_local_host(
            MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_HOST))) {
        return reply_refusal(MHD_HTTP_FORBIDDEN, "weft answers only to 127.0.0.1 and localhost.");
    }
    if (!has_token(exchange->server, exchange->url)) {
        return reply_refusal(MHD_HTTP_FORBIDDEN, "Open the whole address that weft serve printed.");
    }
    if (strcmp(method, MHD_HTTP_METHOD_GET) != 0 && strcmp(method, MHD_HTTP_METHOD_HEAD) != 0) {
        return reply_refusal(MHD_HTTP_METHOD_NOT_ALLOWED, "weft answers only GET and HEAD.");
    }
    return route(exchange->server->site, exchange->url + SERVER_TOKEN_LENGTH + 2,
                 (struct parameters){.find = find_parameter, .context = connection});
}

static void send_reply(void *context) {
    struct http_exchange *exchange = context;
    struct reply reply = decide(exchange);
    struct MHD_Response *response =
        MHD_create_response_from_buffer(reply.body.length, reply.body.bytes, MHD_RESPMEM_MUST_COPY);
    if (!response) {
        memory_exhausted();
    }
    const char *const headers[][2] = {
        {"Content-Type", reply.type},       {"Cache-Control", "no-store"},
        {"Referrer-Policy", "no-referrer"}, {"X-Content-Type-Options", "nosniff"},
        {"X-Frame-Options", "DENY"},        {"Cross-Origin-Resource-Policy", "same-origin"}};
    for (size_t index = 0; index < COUNT_OF(headers); index++) {
        MHD_add_response_header(response, headers[index][0], headers[index][1]);
    }
    exchange->result = MHD_queue_response(exchange->connection, reply.status, response);
    MHD_destroy_response(response);
}

static void send_reply_in_own_scope(void *exchange) {
    handle_close(scope_run_inner(send_reply, exchange));
}

static enum MHD_Result answer(void *server, struct MHD_Connection *connection, const char *url,
                              const char *method, const char *version, const char *upload,
                              size_t *upload_size, void **state) {
    (void)version, (void)upload;
    // An answer given before the whole request has been taken would close the connection.
    if (!*state || *upload_size > 0) {
        *state = server;
        *upload_size = 0;
        return MHD_YES;
    }
    // A stop must not pass through libmicrohttpd. It closes the connection, and server_poll goes on
    // with it.
    struct http_exchange exchange = {
        .server = server, .connection = connection, .url = url, .method = method};
    return scope_try(send_reply_in_own_scope, &exchange) ? exchange.result : MHD_NO;
}

static void stop_daemon(void *daemon) {
    MHD_stop_daemon(daemon);
}

bool server_start(struct server *server, const struct served_site *site, uint16_t port,
                  struct error *error) {
    *server = (struct server){.site = site};
    uint8_t secret[SERVER_TOKEN_LENGTH / 2];
    if (getentropy(secret, sizeof secret) != 0) {
        return error_set(error, "cannot make a random token: %s.", strerror(errno));
    }
    for (size_t index = 0; index < sizeof secret; index++) {
        snprintf(server->token + 2 * index, 3, "%02x", secret[index]);
    }
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct handle *handle = handle_create(stop_daemon);
    handle->object = server->daemon = MHD_start_daemon(
        MHD_USE_AUTO, port, NULL, NULL, answer, server, MHD_OPTION_SOCK_ADDR, &address,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    if (!server->daemon) {
        return error_set(error, "cannot listen on 127.0.0.1:%u: %s; choose another --port.", port,
                         strerror(errno));
    }
    snprintf(server->address, sizeof server->address, "http://127.0.0.1:%u/%s/",
             MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_BIND_PORT)->port, server->token);
    return true;
}

void server_poll(struct server *server) {
    MHD_run_wait(server->daemon, POLL_MILLISECONDS);
    scope_check();
}
