// The rank or file that comes before the name of a process.
#include "read/load_file.h"

#include <inttypes.h>

#include "io/folder.h"
#include "model/merge.h"

// Spells the prefix into the buffer, and returns whether the process's name starts with it.
static bool has_prefix(const struct trace *trace, const struct process *process, bool is_of_rank,
                       struct buffer *prefix) {
    const struct source *source = &trace->sources.items[process->source];
    prefix->length = 0;
    if (is_of_rank) {
        buffer_printf(prefix, "rank %" PRId64 ": ", source->rank);
    } else {
        buffer_printf(prefix, "%s: ", path_base_name(trace_text(trace, source->path).bytes));
    }
    return text_starts_with(trace_text(trace, process->name), buffer_text(prefix));
}

void source_names_add(struct trace *trace) {
    bool uses_ranks = trace_has_distinct_ranks(trace);
    struct buffer name = {0};
    for (size_t index = 0; index < trace->processes.count && trace->sources.count > 1; index++) {
        struct process *process = &trace->processes.items[index];
        if (!process->names_source && !has_prefix(trace, process, uses_ranks, &name)) {
            buffer_append(&name, trace_text(trace, process->name));
            process->name = strings_intern(&trace->strings, buffer_text(&name));
        }
    }
}

void source_names_remove(struct trace *trace) {
    struct buffer prefix = {0};
    for (size_t index = 0; index < trace->processes.count && trace->sources.count > 1; index++) {
        struct process *process = &trace->processes.items[index];
        struct text name = trace_text(trace, process->name);
        if ((has_prefix(trace, process, true, &prefix) ||
             has_prefix(trace, process, false, &prefix)) &&
            name.length > prefix.length) {
            process->name = strings_intern(&trace->strings, text_from(name, prefix.length));
        }
    }
}
