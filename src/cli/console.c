#include "cli/console.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "base/decimal.h"
#include "base/display.h"
#include "base/numbers.h"
#include "base/units.h"

enum {
    UNSEEN_WIDTH = 120, // of a pipe or a file
    LEAST_WIDTH = 40,
    MOST_WIDTH = 100000,
    BAR_WIDTH = 24,
};

static const char *environment(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

static bool is_capable_terminal(FILE *file) {
    return isatty(fileno(file)) && strcmp(environment("TERM"), "dumb") != 0;
}

struct terminal console_terminal(FILE *file, struct buffer *out) {
    struct winsize size;
    int64_t width;
    if (!decimal_parse_integer(text_of(environment("COLUMNS")), &width) || width <= 0) {
        bool is_known = ioctl(fileno(file), TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
        width = is_known ? size.ws_col : UNSEEN_WIDTH;
    }
    return (struct terminal){out, (size_t)smaller(larger(width, LEAST_WIDTH), MOST_WIDTH),
                             is_capable_terminal(file) && !environment("NO_COLOR")[0]};
}

void console_say(struct text message) {
    struct buffer line = {0};
    display_append(&line, message, SIZE_MAX);
    fprintf(stderr, "weft: %s\n", buffer_text(&line).bytes);
    buffer_free(&line);
}

void console_say_health(const char *opening, const struct health *health) {
    struct buffer sentence = {0};
    buffer_append(&sentence, text_of(opening));
    health_describe(health, &sentence);
    console_say(buffer_text(&sentence));
    buffer_free(&sentence);
}

int64_t console_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

// Streams report from any thread and carry no context, so there is one bar a process.
static struct {
    int64_t total_bytes;
    bool is_enabled;
    _Atomic int64_t read_bytes, next_draw_ns;
    atomic_bool is_drawn;
} progress;

void progress_begin(const struct file_list *files) {
    progress.total_bytes = 0;
    progress.read_bytes = 0;
    for (size_t index = 0; index < files->files.count; index++) {
        progress.total_bytes += files->files.items[index].size;
    }
    progress.is_enabled = is_capable_terminal(stderr);
    progress.next_draw_ns = console_now_ns() + 300 * MILLISECOND;
}

static void draw_progress(int64_t read_bytes) {
    static const char full[BAR_WIDTH + 1] = "########################";
    progress.is_drawn = true;
    if (read_bytes > progress.total_bytes) {
        fprintf(stderr, "\r\033[KReading: %s", units_bytes(read_bytes).text);
        return;
    }
    fprintf(stderr, "\r\033[KReading [%-*.*s] %s of %s", BAR_WIDTH,
            (int)(BAR_WIDTH * share_of(read_bytes, progress.total_bytes)), full,
            units_bytes(read_bytes).text, units_bytes(progress.total_bytes).text);
}

void progress_advance(size_t bytes) {
    if (!progress.is_enabled || bytes == 0) {
        return;
    }
    int64_t read_bytes = atomic_fetch_add(&progress.read_bytes, (int64_t)bytes) + (int64_t)bytes;
    int64_t due_ns = progress.next_draw_ns;
    int64_t time_ns = console_now_ns();
    if (time_ns >= due_ns && atomic_compare_exchange_strong(&progress.next_draw_ns, &due_ns,
                                                            time_ns + 100 * MILLISECOND)) {
        draw_progress(read_bytes);
    }
}

void progress_end(void) {
    if (atomic_exchange(&progress.is_drawn, false)) {
        fputs("\r\033[K", stderr);
    }
}
