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
    return (struct terminal){.out = out,
                             .width = (size_t)smaller(larger(width, LEAST_WIDTH), MOST_WIDTH),
                             .has_colour =
                                 is_capable_terminal(file) && !environment("NO_COLOR")[0]};
}

void console_say(struct text message) {
    struct buffer line = {0};
    display_append(&line, message, SIZE_MAX);
    fprintf(stderr, "weft: %s\n", buffer_text(&line).bytes);
    buffer_free(&line);
}

int64_t console_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

// There is one standard error, so there is one bar.
static struct {
    _Atomic int64_t next_draw_ns; // 0 until reading has begun
    atomic_bool is_drawn;
} bar;

static void draw_progress(struct weft_progress progress) {
    static const char full[BAR_WIDTH + 1] = "########################";
    bar.is_drawn = true;
    if (progress.read_bytes > progress.total_bytes) {
        fprintf(stderr, "\r\033[KReading: %s", units_bytes(progress.read_bytes).text);
        return;
    }
    fprintf(stderr, "\r\033[KReading [%-*.*s] %s of %s", BAR_WIDTH,
            (int)(BAR_WIDTH * share_of(progress.read_bytes, progress.total_bytes)), full,
            units_bytes(progress.read_bytes).text, units_bytes(progress.total_bytes).text);
}

void progress_report(void *unused, struct weft_progress progress) {
    (void)unused;
    int64_t due_ns = bar.next_draw_ns;
    int64_t time_ns = console_now_ns();
    int64_t pause_ns = (due_ns == 0 ? 300 : 100) * MILLISECOND;
    if (time_ns >= due_ns &&
        atomic_compare_exchange_strong(&bar.next_draw_ns, &due_ns, time_ns + pause_ns) &&
        due_ns != 0 && is_capable_terminal(stderr)) {
        draw_progress(progress);
    }
}

void progress_end(void) {
    bar.next_draw_ns = 0;
    if (atomic_exchange(&bar.is_drawn, false)) {
        fputs("\r\033[K", stderr);
    }
}
