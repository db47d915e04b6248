#include "base/parallel.h"
#include "questions/common/health_report.h"
#include "questions/inputs.h"
#include "questions/legacy.h"
#include "questions/ranks/reading.h"
#include "questions/ranks/tables.h"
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

static void digest_file(void *context, size_t index, unsigned worker) {
    (void)worker;
    const struct digesting *digesting = context;
    const struct file_entry *file = &digesting->files->files.items[index];
    struct trace trace = {0};
    struct error error;
    struct file_account account = {0};
    digesting->digests[index] = load_one(*file, digesting->reading, &trace, &account, &error)
                                    ? digest_of_trace(&trace, digesting->filter)
                                    : digest_of_failure(file->path, account.failure, error.message);
    digesting->digests[index].identities = account.identities;
    trace_free(&trace);
}

// A thread for each file needs no coordination, and inflates in parallel too.
struct digest *ranks_digest_here(const struct request *request, const struct file_list *files) {
    size_t count = files->files.count;
    unsigned jobs = request->jobs;
    struct digesting digesting = {files, request->reading, request_gpu_filter(request),
                                  memory_allocate(count, sizeof(struct digest))};
    digesting.reading.scanning.jobs = count > 0 && count < jobs ? jobs / (unsigned)count : 1;
    inputs_expect(files);
    parallel_for(jobs, count, digest_file, &digesting);
    return digesting.digests;
}

// Which two ranks matter is known only now, so their files are read again. A pipe cannot be.
static void explain(const struct request *request, const struct file_list *files,
                    struct ranks *ranks) {
    struct file_entry own = files->files.items[ranks->straggler.row->file];
    struct file_entry other = files->files.items[ranks->straggler.median->file];
    bool is_one_file = own.path == other.path;
    struct trace traces[2] = {0};
    struct error unused;
    if (own.size > 0 && other.size > 0 &&
        load_one(own, request->reading, &traces[0], NULL, &unused) &&
        (is_one_file || load_one(other, request->reading, &traces[1], NULL, &unused))) {
        ranks_explain(ranks, &traces[0], &traces[!is_one_file], request_gpu_filter(request));
    }
    trace_free(&traces[0]);
    trace_free(&traces[1]);
}

static bool write_result(const struct answer *answer, const struct destination *destination,
                         struct error *error) {
    (void)error;
    const struct ranks *ranks = answer->result;
    const struct terminal *terminal = &destination->terminal;
    if (answer->request->format == FORMAT_TEXT) {
        ranks_write_text(terminal, ranks, answer->request->limit);
        answer_write_health(answer, terminal);
    } else if (answer->request->format == FORMAT_JSON) {
        struct json_writer json = result_json(&(struct job){.terminal = *terminal});
        health_open_json(&json, answer->schema, answer->trace);
        ranks_write_json(&json, ranks, answer->request->limit);
        json_close_object(&json);
    } else {
        struct table table = ranks_table_of_rows(ranks);
        table_write_csv(&table, terminal);
    }
    return true;
}

// A missing rank is lost data too.
static struct weft_verdict judge(const struct ranks *ranks) {
    struct buffer words = {0};
    ranks_describe_gaps(ranks, &words);
    words.length = text_trim(buffer_text(&words)).length;
    if (health_has_issues(&ranks->health)) {
        buffer_append(&words, words.length > 0 ? TEXT(" ") : TEXT(""));
        health_describe(&ranks->health, &words);
    }
    return (struct weft_verdict){
        .has_loss = ranks->missing_count > 0,
        .has_issues = ranks->unmatched_count + ranks->incomplete_count > 0,
        .health =
            words.length > 0 ? arena_copy(&(struct arena){0}, buffer_text(&words)).bytes : NULL};
}

// Replaces the digests of the files that repeat others or are of an earlier run.
static bool keep_one_run(const struct file_list *files, struct digest *digests,
                         struct error *error) {
    struct run_file *choices = memory_allocate(files->files.count, sizeof *choices);
    identity_array identities = {0};
    for (uint32_t file = 0; file < files->files.count; file++) {
        choices[file].name = files->files.items[file].path;
        for (size_t index = 0; index < digests[file].identities.count; index++) {
            array_push(identities, digests[file].identities.items[index]);
            array_last(identities).file = file;
        }
    }
    bool is_clear = runs_choose(identities, choices, error);
    for (size_t file = 0; file < files->files.count; file++) {
        if (choices[file].verdict != RUN_KEPT) {
            enum issue issue = issue_of_verdict(choices[file].verdict);
            struct error reason;
            error_set(&reason, "%s %s.", choices[file].name,
                      describe_verdict(choices[file].verdict));
            digest_free(&digests[file]);
            digests[file] = digest_of_failure(choices[file].name, issue, reason.message);
        }
    }
    array_free(identities);
    memory_free(choices);
    return is_clear;
}

static bool prepare(struct request *request, struct error *error) {
    return request->traces.count > 0 ||
           error_set(error, "ranks needs a trace of each rank: a folder, or the files.");
}

static bool answer_ranks(struct answer *answer, struct error *error) {
    const struct request *request = answer->request;
    struct file_list files = {0};
    if (!inputs_list(request->traces, &files, error)) {
        return false;
    }
    struct digest *digests =
        (request->digest_ranks ? request->digest_ranks : ranks_digest_here)(request, &files);
    if (!keep_one_run(&files, digests, error)) {
        return false;
    }
    struct ranks *ranks = memory_allocate(1, sizeof *ranks);
    *ranks = ranks_compare(digests, files.files.count);
    if (ranks->rows.count == 0) {
        return error_set(error, "there is no rank to compare: %s",
                         ranks->left_out.count > 0 ? ranks->left_out.items[0].reason.bytes
                                                   : "no trace has timed events.");
    }
    if (ranks->straggler.row) {
        explain(request, &files, ranks);
    }
    // No trace is left, but its health is told as for any other question.
    struct trace remains = {.strings = ranks->strings, .health = ranks->health};
    answer->trace = memory_copy(&remains, 1, sizeof remains);
    answer->result = ranks;
    answer->verdict = judge(ranks);
    return true;
}

static const struct option_type ranks_options[] = {
    FORMAT_OPTION(TABLE_FORMATS),
    LIMIT_OPTIONS(20),
    GPU_OPTIONS,
    {0},
};

const struct question ranks_question = {
    .usage =
        {
            .name = "ranks",
            .purpose = "which rank held the others up, and why",
            .description =
                "Takes one trace a rank. Matches their collectives, aligns their clocks, splits "
                "communication into waiting and transferring, and names the straggler and what it "
                "did differently. Only a few files are in memory at a time.",
            .options = ranks_options,
        },
    .schema = "weft.ranks/1",
    .reads_own_inputs = true,
    .prepare = prepare,
    .answer = answer_ranks,
    .write = write_result,
};
