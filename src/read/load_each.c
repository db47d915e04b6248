// Shares threads among files. A thread for each file needs no coordination, but would leave a few
// large files to a few threads, so files are read in rounds from the largest down.
#include "base/parallel.h"
#include "base/sort.h"
#include "read/load.h"

struct sized_file {
    size_t file;
    int64_t bytes;
};

struct file_round {
    const struct sized_file *files;
    unsigned jobs_each;
    file_task *task;
    void *context;
};

ORDER_BY(is_larger, sized_file, FALLING(bytes))

static void run_task(void *context, size_t index, unsigned worker) {
    (void)worker;
    const struct file_round *round = context;
    round->task(round->context, round->files[index].file, round->jobs_each);
}

void load_each(const struct file_list *files, unsigned jobs, file_task *task, void *context) {
    jobs = jobs > 0 ? jobs : 1;
    ARRAY(struct sized_file) sized = {0};
    int64_t bytes_left = 0;
    for (size_t index = 0; index < files->files.count; index++) {
        const struct file_entry *file = &files->files.items[index];
        if (file->size > 0 && strcmp(file->path, "-") != 0) {
            array_push(sized, (struct sized_file){index, file->size});
            bytes_left = add_saturating(bytes_left, file->size);
        } else { // pipes are read in their order, since one writer may fill them one by one
            task(context, index, jobs);
        }
    }
    array_sort(sized, is_larger);
    for (size_t first = 0, end = 0; first < sized.count; first = end) {
        int64_t largest = sized.items[first].bytes;
        double share = (double)largest / (double)larger(bytes_left, largest);
        unsigned threads = (unsigned)larger(llround(share * jobs), 1);
        size_t left = sized.count - first;
        unsigned at_once = (unsigned)smaller(jobs / threads, (int64_t)left);
        // Files that would leave threads idle at the end wait for the next round.
        end = first + (threads > 1 ? at_once : left - left % at_once);
        struct file_round round = {.files = &sized.items[first],
                                   .jobs_each = jobs / at_once,
                                   .task = task,
                                   .context = context};
        parallel_for(at_once, end - first, run_task, &round);
        for (size_t index = first; index < end; index++) {
            bytes_left -= sized.items[index].bytes;
        }
    }
}
