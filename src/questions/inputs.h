// From the traces that a request names to one trace in memory.
#pragma once

#include "io/folder.h"
#include "questions/request.h"

// Fails if the request names no trace.
bool inputs_check(const struct request *request, struct error *error);

// Adds the files that the paths stand for. Fails if a path holds none.
bool inputs_list(word_array paths, struct file_list *files, struct error *error);

// Tells the session how much is about to be read.
void inputs_expect(const struct file_list *files);

// Loads the files as the request asks, and puts the ranks among them on one clock.
bool inputs_load(const struct request *request, const struct file_list *files, struct trace *trace,
                 struct error *error);

// Lists and loads all of the request's traces.
bool inputs_read(const struct request *request, struct trace *trace, struct error *error);

// Whether inputs_read would give both the same trace.
bool inputs_are_read_alike(const struct request *left, const struct request *right);
