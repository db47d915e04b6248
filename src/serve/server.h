// HTTP on the loopback interface, for whoever knows the address.
//
// Other users of the machine can connect, so every path starts with a random token. Other sites can
// make a browser connect, under a name of theirs that they point here, so the Host must be local.
#pragma once

#include "base/error.h"
#include "serve/routes.h"

#define SERVER_TOKEN_LENGTH 32

struct server {
    struct MHD_Daemon *daemon;
    const struct served_site *site;
    char token[SERVER_TOKEN_LENGTH + 1];
    char address[96]; // to open in a browser
};

// Listens on the port, or on any free one for 0, until the scope ends. It must stay where it is.
bool server_start(struct server *server, const struct served_site *site, uint16_t port,
                  struct error *error);

// Answers requests on this thread, one at a time and each in a scope of its own, until a signal
// comes or a second has passed.
void server_poll(struct server *server);
