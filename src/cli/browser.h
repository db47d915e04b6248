#pragma once

#include "base/text.h"

// Starts the user's browser on a file, and says so if it cannot. It does not wait.
void browser_open(const char *place);

// Every user of the machine can read a command line, so the browser gets a private file that leads
// on to the address. `page` receives that file's path, for browser_forget.
void browser_open_privately(const char *address, struct buffer *page);

void browser_forget(struct buffer *page);
