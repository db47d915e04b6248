#include "cli/ranks.h"

#include <unistd.h>

#include "base/parallel.h"
#include "cli/console.h"
#include "cli/result.h"
#include "io/output.h"
#include "questions/common/health_report.h"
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
    unsigned jobs = request->reading.scanning.jobs;
    struct digesting digesting = {files, request->reading, request_gpu_filter(request),
                                  memory_allocate(count, sizeof(struct digest))};
    digesting.reading.scanning.jobs = count > 0 && count < jobs ? jobs / (unsigned)count : 1;
    digesting.reading.progress = progress_advance;
    progress_begin(files);
    parallel_for(jobs, count, digest_file, &digesting);
    progress_end();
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

static void write_result(const struct request *request, const struct ranks *ranks, FILE *file) {
    struct buffer result = {0};
    // No trace is left, but its health is told as for any other command.
    struct trace remains = {.strings = ranks->strings, .health = ranks->health};
    struct job job = {request, &(struct selection){&remains}, console_terminal(file, &result)};
    if (request->choices[OPTION_FORMAT] == FORMAT_TEXT) {
        ranks_write_text(&job.terminal, ranks, request->limit);
        result_write_health(&job);
    } else if (request->choices[OPTION_FORMAT] == FORMAT_JSON) {
        struct json_writer json = result_json(&job);
        health_open_json(&json, "weft.ranks/1", &remains);
        ranks_write_json(&json, ranks, request->limit);
        json_close_object(&json);
    } else {
        struct table table = ranks_table_of_rows(ranks);
        table_write_csv(&table, &result, isatty(fileno(file)));
    }
    fwrite(buffer_text(&result).bytes, 1, result.length, file);
    buffer_free(&result);
}

// A missing rank is lost data too. CSV has no place for what is missing, so it goes beside it.
static enum exit_status judge(const struct request *request, const struct ranks *ranks) {
    bool has_loss = health_level(&ranks->health) != LEVEL_COMPLETE || ranks->missing_count > 0;
    bool has_notes =
        health_has_issues(&ranks->health) || ranks->unmatched_count + ranks->incomplete_count > 0;
    bool has_failed = (request->strictness != STRICT_NEVER && has_loss) ||
                      (request->strictness == STRICT_ON_NOTES && has_notes);
    if (has_failed || (request->choices[OPTION_FORMAT] == FORMAT_CSV && (has_loss || has_notes))) {
        struct buffer words = {0};
        ranks_describe_gaps(ranks, &words);
        if (health_has_issues(&ranks->health)) {
            buffer_append(&words, words.length > 0 ? TEXT(" ") : TEXT(""));
            health_describe(&ranks->health, &words);
        }
        console_say(buffer_text(&words));
        buffer_free(&words);
    }
    return has_failed ? EXIT_CHECK_FAILED : EXIT_DONE;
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

static enum exit_status answer_from(const struct request *request, const struct file_list *files,
                                    const struct digest *digests, struct output *output,
                                    struct error *error) {
    struct ranks ranks = ranks_compare(digests, files->files.count);
    enum exit_status status = EXIT_UNUSABLE;
    if (ranks.rows.count == 0) {
        output_discard(output);
        error_set(error, "there is no rank to compare: %s",
                  ranks.left_out.count > 0 ? ranks.left_out.items[0].reason.bytes
                                           : "no trace has timed events.");
    } else {
        if (ranks.straggler.row) {
            explain(request, files, &ranks);
        }
        write_result(request, &ranks, output->file);
        status = output_close(output, error) ? judge(request, &ranks) : EXIT_UNUSABLE;
    }
    ranks_free(&ranks);
    return status;
}

int ranks_answer(struct request *request, file_digester *digest_files, struct error *error) {
    if (request->traces.count == 0) {
        error_set(error, "ranks needs a trace of each rank: a folder, or the files.");
        return EXIT_UNUSABLE;
    }
    struct file_list files = {0};
    struct output output;
    enum exit_status status = EXIT_UNUSABLE;
    if (request_list_inputs(request, request->traces, &files, error) &&
        output_open(&output, request->values[OPTION_OUTPUT], error)) {
        struct digest *digests = digest_files(request, &files);
        if (keep_one_run(&files, digests, error)) {
            status = answer_from(request, &files, digests, &output, error);
        } else {
            output_discard(&output);
        }
        for (size_t index = 0; index < files.files.count; index++) {
            digest_free(&digests[index]);
        }
        memory_free(digests);
    }
    file_list_free(&files);
    return (int)status;
}

const struct command ranks_command = {
    .name = "ranks",
    .purpose = "which rank held the others up, and why",
    .description =
        "Takes one trace a rank. Matches their collectives, aligns their clocks, splits "
        "communication into waiting and transferring, and names the straggler and what it "
        "did differently. Only a few files are in memory at a time.",
    .options = COMMON_OPTIONS | ROW_OPTIONS | GPU_OPTIONS,
    .choices = {[OPTION_FORMAT] = CHOICES(TABLE_FORMATS)},
    .default_limit = 20,
    .take_over = ranks_take_over,
};
