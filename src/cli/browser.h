#pragma once

// Starts the user's browser on a file, and says so if it cannot. It does not wait.
void browser_open(const char *place);

// Every user of the machine can read a command line, so the browser gets a private file that leads
// on to the address. The file is removed when the scope ends.
void browser_open_privately(const char *address);
