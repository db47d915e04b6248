// What the process's own streams can show, and what weft says on standard error.
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "io/folder.h"
#include "model/health.h"
#include "table/terminal.h"

// The width and colour that suit the file.
struct terminal console_terminal(FILE *file, struct buffer *out);

// Prints "weft: " and the message on standard error, escaped.
void console_say(struct text message);

// Says the opening, and then the health's sentence.
void console_say_health(const char *opening, const struct health *health);

// The monotonic clock.
int64_t console_now_ns(void);

// A bar on standard error, drawn only on a terminal and once reading has taken a while.
void progress_begin(const struct file_list *files);
void progress_advance(size_t bytes);
void progress_end(void);
