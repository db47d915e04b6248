// Every command that joins ranks sees them on one clock.
#include "cli/command.h"
#include "questions/ranks/aligned.h"
#include "read/load.h"

// Matching ranks takes the arguments that describe their collectives. Looking for those would slow
// the reading of one large trace, so a lone file is read again if it turns out to hold ranks.
bool request_load_aligned(const struct request *request, const struct file_list *files,
                          struct trace *trace, struct error *error) {
    struct gpu_filter filter = request_gpu_filter(request);
    struct read_options reading = request->reading;
    bool can_read_again = files->files.count == 1 && files->files.items[0].size > 0 &&
                          strcmp(files->files.items[0].path, "-") != 0;
    reading.arguments.keeps_collectives |= !can_read_again;
    if (!load_files(files, &reading, trace, error)) {
        return false;
    }
    if (!reading.arguments.keeps_collectives && !reading.arguments.keeps_all &&
        trace->sources.count > 1 && ranks_may_be_in(trace, &filter)) {
        trace_free(trace);
        *trace = (struct trace){0};
        reading.arguments.keeps_collectives = true;
        reading.progress = NULL;
        if (!load_files(files, &reading, trace, error)) {
            return false;
        }
    }
    ranks_align_clocks(trace, filter, request->command->compares_ranks);
    return true;
}
