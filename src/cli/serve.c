#include <signal.h>

#include "cli/browser.h"
#include "cli/command.h"
#include "cli/console.h"
#include "questions/inputs.h"
#include "questions/ranks/ranks.h"
#include "serve/server.h"

// Following takes at most about a third of the time, however large the trace has become.
#define REST_PER_READING 2

// One reading of the trace, in a scope of its own.
struct edition {
    struct handle *scope;
    struct trace trace;
    struct report_figures figures;
    struct payload payload;
};

struct publisher {
    struct request *request;
    struct scope *scope; // which outlasts the requests that make editions
    // The one before the latest stays, for a page that has not yet changed over.
    struct edition *latest, *previous;
    int64_t number, next_reading_ns;
    bool is_read;
    struct error error; // of the last reading, unless it was read
};

static volatile sig_atomic_t is_stopping;

static void stop(int number) {
    (void)number;
    is_stopping = 1;
}

// Compares the contents: a recorder writes through a mapping, so the file's size and time may stay.
static bool has_changed(const struct trace *trace, const struct trace *before) {
    return trace->duration_ns != before->duration_ns || trace->origin_ns != before->origin_ns ||
           trace_item_count(trace) != trace_item_count(before) ||
           trace->samples.count != before->samples.count ||
           health_level(&trace->health) != health_level(&before->health);
}

// Leaves the latest edition as it is, if the trace cannot be read or has not changed.
static void publish(void *context) {
    struct publisher *publisher = context;
    const struct request *request = publisher->request;
    struct edition *edition = memory_allocate(1, sizeof *edition);
    publisher->is_read = inputs_read(request, &edition->trace, &publisher->error);
    progress_end();
    if (!publisher->is_read ||
        (publisher->latest && !has_changed(&edition->trace, &publisher->latest->trace))) {
        return;
    }
    handle_close(publisher->previous ? publisher->previous->scope : NULL);
    publisher->previous = publisher->latest;
    struct report_options options = report_options_of(request);
    options.ranks = ranks_of_trace(&edition->trace, options.gpu);
    options.is_served = true;
    report_figures_create(&edition->figures, &edition->trace, options);
    payload_create(&edition->payload, &edition->figures, (struct detail){FULL_DETAIL, NO_TIME},
                   SIZE_MAX);
    publisher->latest = edition;
    publisher->number++;
}

static void read_traces(void *context) {
    struct publisher *publisher = context;
    int64_t began_ns = console_now_ns(), number = publisher->number;
    struct handle *scope = scope_run_inner(publish, publisher);
    if (publisher->number > number) {
        publisher->latest->scope = scope;
    } else {
        handle_close(scope);
    }
    publisher->next_reading_ns =
        console_now_ns() + REST_PER_READING * (console_now_ns() - began_ns);
}

static int64_t refresh(void *context) {
    struct publisher *publisher = context;
    if (request_has(publisher->request, "follow") &&
        console_now_ns() >= publisher->next_reading_ns) {
        scope_run(publisher->scope, read_traces, publisher);
        scope_check();
        if (!publisher->is_read) {
            console_say(text_of(publisher->error.message));
        }
    }
    return publisher->number;
}

static const struct payload *find_edition(void *context, int64_t number) {
    const struct publisher *publisher = context;
    const struct edition *edition = number == publisher->number       ? publisher->latest
                                    : number == publisher->number - 1 ? publisher->previous
                                                                      : NULL;
    return edition ? &edition->payload : NULL;
}

static bool check_request(const struct request *request, struct error *error) {
    for (size_t index = 0; index < request->traces.count; index++) {
        if (request_has(request, "follow") && strcmp(request->traces.items[index], "-") == 0) {
            return error_set(
                error,
                "--follow reads a trace again, which standard input cannot be; name a file.");
        }
    }
    return inputs_check(request, error) && (request_number(request, "port", 0) <= UINT16_MAX ||
                                            error_set(error, "--port takes a number up to 65535."));
}

static void answer_until_stopped(const struct publisher *publisher, struct server *server) {
    struct buffer sentence = {0};
    health_describe(&publisher->latest->trace.health, &sentence);
    buffer_append(&sentence, TEXT(" Serving until Ctrl-C."));
    console_say(buffer_text(&sentence));
    signal(SIGINT, stop);
    signal(SIGTERM, stop);
    if (signal(SIGHUP, stop) == SIG_IGN) {
        signal(SIGHUP, SIG_IGN); // as nohup asked
    }
    puts(server->address);
    fflush(stdout);
    if (request_has(publisher->request, "open")) {
        browser_open_privately(server->address);
    }
    while (!is_stopping) {
        server_poll(server);
    }
}

// It listens first, so that a port in use is found before a long read and not after it.
static int run(struct request *request, struct error *error) {
    struct publisher publisher = {.request = request, .scope = scope_current()};
    struct served_site site = {.context = &publisher,
                               .refresh = refresh,
                               .edition = find_edition,
                               .is_following = request_has(request, "follow")};
    struct server server;
    if (!check_request(request, error) ||
        !server_start(&server, &site, (uint16_t)request_number(request, "port", 0), error)) {
        return EXIT_UNUSABLE;
    }
    request->reading.arguments.keeps_all = request->compares_ranks = true;
    read_traces(&publisher);
    if (!publisher.is_read) {
        *error = publisher.error;
        return EXIT_UNUSABLE;
    }
    answer_until_stopped(&publisher, &server);
    return EXIT_DONE;
}

static const struct option_type serve_options[] = {
    GPU_OPTIONS,
    SOURCE_ROOT_OPTION,
    SHORT_NAMES_OPTION,
    BUDGET_OPTION,
    FRAME_SPAN_OPTION,
    OPEN_OPTION,
    VALUED_OPTION("port", TAKES_WHOLE, "N", "listen on this port, instead of any free one"),
    FLAG_OPTION("follow", "keep showing the trace as it grows"),
    PROCESS_OPTIONS,
    {0},
};

const struct command serve_command = {
    .usage =
        {
            .name = "serve",
            .purpose = "the report's page, at full detail, for any size",
            .description =
                "Keeps the trace in memory, prints an address, and answers the page there until "
                "Ctrl-C. It listens on 127.0.0.1 only, and the address holds a random token.",
            .options = serve_options,
        },
    .run = run,
};
