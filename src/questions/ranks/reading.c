#include "questions/ranks/reading.h"

#include "questions/inputs.h"
#include "read/load.h"

struct digesting {
    const struct file_list *files;
    struct read_options reading;
    struct gpu_filter filter;
    struct digest *digests;
};

static bool load_one(struct file_entry file, struct read_options reading, struct trace *trace,
                     struct file_account *account, struct error *error) {
    reading.arguments = COLLECTIVE_ARGUMENTS;
    return load_alone(file, &reading, trace, account, error);
}

static void digest_file(void *context, size_t index, unsigned jobs) {
    const struct digesting *digesting = context;
    const struct file_entry *file = &digesting->files->files.items[index];
    struct read_options reading = digesting->reading;
    reading.scanning.jobs = jobs;
    struct trace trace = {0};
    struct error error;
    struct file_account account = {0};
    digesting->digests[index] = load_one(*file, reading, &trace, &account, &error)
                                    ? digest_of_trace(&trace, digesting->filter)
                                    : digest_of_failure(file->path, account.failure, error.message);
    digesting->digests[index].identities = account.identities;
    trace_free(&trace);
}

struct digest *ranks_digest_here(const struct request *request, const struct file_list *files) {
    struct digesting digesting = {.files = files,
                                  .reading = request->reading,
                                  .filter = request_gpu_filter(request),
                                  .digests =
                                      memory_allocate(files->files.count, sizeof(struct digest))};
    inputs_expect(files);
    load_each(files, request->jobs, digest_file, &digesting);
    return digesting.digests;
}

struct digest *ranks_read(const struct request *request, const struct file_list *files,
                          struct error *error) {
    const struct rank_digester *spread = request->digest_ranks;
    struct digest *digests = spread ? spread->digest(spread->context, request, files)
                                    : ranks_digest_here(request, files);
    struct run_file *choices = memory_allocate(files->files.count, sizeof *choices);
    for (size_t file = 0; file < files->files.count; file++) {
        choices[file].name = files->files.items[file].path;
        choices[file].identities = digests[file].identities;
    }
    bool is_clear = runs_choose(choices, files->files.count, error);
    for (size_t file = 0; file < files->files.count; file++) {
        if (choices[file].verdict != RUN_KEPT) {
            enum issue issue = issue_of_verdict(choices[file].verdict);
            struct text reason =
                text_printf("%s %s.", choices[file].name, describe_verdict(choices[file].verdict));
            digests[file] = digest_of_failure(choices[file].name, issue, reason.bytes);
        }
    }
    return is_clear ? digests : NULL;
}

rank_differences ranks_read_differences(const struct request *request,
                                        const struct file_list *files, const struct ranks *ranks) {
    rank_differences differences = {0};
    struct file_entry own = files->files.items[ranks->straggler.row->file];
    struct file_entry other = files->files.items[ranks->straggler.median->file];
    bool is_one_file = own.path == other.path;
    struct trace traces[2] = {0};
    struct error unused;
    if (own.size > 0 && other.size > 0 &&
        load_one(own, request->reading, &traces[0], NULL, &unused) &&
        (is_one_file || load_one(other, request->reading, &traces[1], NULL, &unused))) {
        differences =
            ranks_explain(ranks, &traces[0], &traces[!is_one_file], request_gpu_filter(request));
    }
    trace_free(&traces[0]);
    trace_free(&traces[1]);
    return differences;
}
