// What the process's own streams can show, and what weft says on standard error.
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "table/terminal.h"
#include "weft/analysis.h"

// The width and colour that suit the file.
struct terminal console_terminal(FILE *file, struct buffer *out);

// Prints "weft: " and the message on standard error, escaped.
void console_say(struct text message);

// The monotonic clock.
int64_t console_now_ns(void);

// A bar on standard error, drawn only on a terminal and once reading has taken a while.
void progress_report(void *unused, struct weft_progress progress);
void progress_end(void);
