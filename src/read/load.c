// Makes one run of the files' outcomes: chooses among their traces, merges those that are left, and
// then does what needs them all.
#include "read/load.h"

#include "base/parallel.h"
#include "base/unicode.h"
#include "model/merge.h"
#include "model/missing_work.h"
#include "read/build/units.h"
#include "read/formats.h"
#include "read/graphs/graphs.h"
#include "read/load_file.h"
#include "read/vocabulary/vocabulary.h"

struct list_loader {
    struct file_list files; // without the parts of thread traces
    const struct read_options *options;
    outcome_array *outcomes_by_file;
    // A file that the user named has failed, so those after it need not be read.
    _Atomic size_t refused_file;
};

static void load_listed_file(void *context, size_t index, unsigned jobs) {
    struct list_loader *loader = context;
    if (index > loader->refused_file) {
        return;
    }
    const struct file_entry *file = &loader->files.files.items[index];
    struct read_options options = *loader->options;
    options.scanning.jobs = jobs;
    const char *path = strcmp(file->path, "-") == 0 ? NULL : file->path;
    outcome_array *outcomes = &loader->outcomes_by_file[index];
    struct input_file input = {.name = path ? path : "standard input",
                               .path = path,
                               .is_named = file->is_named,
                               .options = &options,
                               .outcomes = outcomes};
    struct error error;
    struct stream *stream = stream_open(file->path, &error);
    if (stream) {
        load_input(&input, stream);
    } else {
        outcomes_add(outcomes, input.name, ISSUE_UNREADABLE_FILE, &error);
    }
    outcomes->items[0].is_named = file->is_named && outcomes->count == 1;
    if (outcomes->items[0].is_named && !outcomes->items[0].trace) {
        loader->refused_file = index;
    }
}

// Thread traces come first, since only reading them tells which files are their parts.
static outcome_array load_list(const struct file_list *files, const struct read_options *options) {
    outcome_array outcomes = {0};
    struct capture_files parts = {0};
    for (size_t index = 0; index < files->files.count; index++) {
        capture_files_add(&parts, files->files.items[index].path, NULL);
    }
    load_captures(options, &parts, &outcomes);
    struct list_loader loader = {.options = options, .refused_file = SIZE_MAX};
    ARRAY_EACH (const struct file_entry, file, files->files) {
        const struct capture_file *part = capture_files_find(&parts, text_of(file->path));
        if (!part || !part->is_used) {
            array_push(loader.files.files, *file);
        }
    }
    capture_files_free(&parts);
    loader.outcomes_by_file = memory_allocate(loader.files.files.count, sizeof(outcome_array));
    load_each(&loader.files, options->scanning.jobs, load_listed_file, &loader);
    for (size_t file = 0; file < loader.files.files.count; file++) {
        array_append(outcomes, loader.outcomes_by_file[file].items,
                     loader.outcomes_by_file[file].count);
        array_free(loader.outcomes_by_file[file]);
    }
    return outcomes;
}

// Whether the outcome's format says that it adds nothing to one from `first` up to it.
static bool repeats_earlier(const struct file_outcome *first, const struct file_outcome *outcome) {
    const struct format *format = outcome->trace ? format_of(outcome->trace->sources.items) : NULL;
    if (!format || !format->repeats || outcome->origin.is_converted) {
        return false;
    }
    while (first < outcome && !(first->trace && format->repeats(outcome->trace, first->trace))) {
        first++;
    }
    return first < outcome;
}

// Drops the traces that cannot stand beside an earlier one. Fails if the user named a file that
// has no trace.
static bool admit_traces(outcome_array outcomes, struct error *error) {
    const struct trace *first = NULL;
    ARRAY_EACH (struct file_outcome, outcome, outcomes) {
        first = first ? first : outcome->trace;
        if (outcome->trace && outcome->trace->counts_instructions != first->counts_instructions) {
            error_set(error, "%s counts %s and the traces before it do not; read it alone.",
                      outcome->name, first->counts_instructions ? "time" : "instructions");
            outcome_drop_trace(outcome, ISSUE_UNREADABLE_FILE);
            if (outcome->is_named) {
                return false;
            }
        } else if (!outcome->trace && outcome->is_named) {
            return error_set(error, "%s", outcome->reason);
        } else if (repeats_earlier(outcomes.items, outcome)) {
            outcome_drop_trace(outcome, ISSUE_COUNT);
        }
    }
    return true;
}

static size_t count_traces(outcome_array outcomes) {
    size_t count = 0;
    for (size_t index = 0; index < outcomes.count; index++) {
        count += outcomes.items[index].trace != NULL;
    }
    return count;
}

struct run_choice {
    const struct file_outcome *outcomes;
    struct run_file *files; // one for each
};

static void identify_outcome(void *context, size_t index, unsigned worker) {
    (void)worker;
    const struct run_choice *choice = context;
    const struct file_outcome *outcome = &choice->outcomes[index];
    choice->files[index].name = outcome->name;
    if (outcome->trace && outcome->origin.name) {
        choice->files[index].identities = identify_sources(outcome->trace, &outcome->origin);
    }
}

// Drops the traces that are not of the latest run. `kept` gets the others' identities, unless NULL.
static bool keep_latest_run(outcome_array outcomes, unsigned jobs, identity_array *kept,
                            struct error *error) {
    bool has_choice = count_traces(outcomes) > 1;
    if (!has_choice && !kept) {
        return true;
    }
    struct run_choice choice = {.outcomes = outcomes.items,
                                .files = memory_allocate(outcomes.count, sizeof *choice.files)};
    parallel_for(jobs, outcomes.count, identify_outcome, &choice);
    bool is_clear = !has_choice || runs_choose(choice.files, outcomes.count, error);
    for (size_t index = 0; index < outcomes.count; index++) {
        struct run_file *file = &choice.files[index];
        if (file->verdict != RUN_KEPT) {
            outcome_drop_trace(&outcomes.items[index], issue_of_verdict(file->verdict));
        }
        for (size_t source = 0; source < file->identities.count; source++) {
            if (kept && is_clear && file->verdict == RUN_KEPT) {
                array_push(*kept, file->identities.items[source]);
            }
        }
    }
    return is_clear;
}

static void count_outcome(struct trace *trace, const struct file_outcome *outcome) {
    struct issue_tally tally = {.count = 1, .first_offset = UNKNOWN};
    if (trace->health.issues[outcome->issue].count == 0) { // only the first file is named
        struct buffer name = {0}, clean = {0};
        unicode_append_repaired(&name, text_of(outcome->name));
        bool has_secret = secret_text_withhold(buffer_text(&name), &clean);
        tally.file = strings_intern(&trace->strings, buffer_text(has_secret ? &clean : &name));
    }
    health_add(&trace->health, outcome->issue, tally);
}

static struct trace merge_outcomes(outcome_array outcomes, unsigned jobs) {
    ARRAY(struct trace *) parts = {0};
    bool is_build = true;
    for (size_t index = 0; index < outcomes.count; index++) {
        struct trace *part = outcomes.items[index].trace;
        if (part) {
            if (outcomes.items[index].origin.is_converted) {
                source_names_remove(part);
            }
            array_push(parts, part);
            is_build &= array_last(part->sources).is_build_unit;
        }
    }
    clocks_reconcile(parts.items, parts.count);
    struct trace trace = trace_merge(parts.items, parts.count, jobs);
    source_names_add(&trace);
    for (size_t index = 0; index < outcomes.count; index++) {
        if (outcomes.items[index].issue != ISSUE_COUNT) {
            count_outcome(&trace, &outcomes.items[index]);
        }
    }
    // A build folder is mostly objects and the like, which nobody takes for traces.
    if (is_build) {
        trace.health.issues[ISSUE_SKIPPED_FILE] = (struct issue_tally){0};
    }
    vocabulary_mark_labels(&trace);
    build_mark_repeats(&trace);
    missing_work_report(&trace);
    return trace;
}

// Takes the outcomes over. `preamble` goes before the first failure if there is no trace at all.
// `account` may be NULL.
static bool make_run(outcome_array outcomes, const char *preamble,
                     const struct read_options *options, struct trace *trace,
                     struct file_account *account, struct error *error) {
    unsigned jobs = options->scanning.jobs;
    bool is_usable = admit_traces(outcomes, error);
    enum issue failure = ISSUE_UNREADABLE_FILE;
    if (is_usable && count_traces(outcomes) == 0) {
        is_usable = error_set(error, "%s%s", preamble, outcomes_find_cause(&outcomes, 0));
        failure = outcomes_have_unreadable(&outcomes, 0) ? failure : ISSUE_SKIPPED_FILE;
    }
    outcome_array descriptions = graphs_take_descriptions(outcomes);
    is_usable =
        is_usable && keep_latest_run(outcomes, jobs, account ? &account->identities : NULL, error);
    // A question that does not read operators' arguments does not ask whose the work is.
    if (is_usable && (options->arguments.keeps_operators || options->arguments.keeps_all)) {
        graphs_state_owners(outcomes, descriptions);
    }
    outcomes_cut(&descriptions, 0);
    *trace = is_usable ? merge_outcomes(outcomes, jobs) : (struct trace){0};
    if (account && !is_usable) {
        account->failure = failure;
    }
    outcomes_cut(&outcomes, 0);
    return is_usable;
}

bool load_files(const struct file_list *files, const struct read_options *options,
                struct trace *trace, struct error *error) {
    if (options->source_root && !path_is_folder(options->source_root)) {
        return error_set(error, "--source-root takes a folder, which %s is not.",
                         options->source_root);
    }
    bool is_named = files->files.count > 0 && files->files.items[0].is_named;
    return make_run(load_list(files, options),
                    is_named ? "" : "the folder holds no usable trace: ", options, trace, NULL,
                    error);
}

bool load_alone(struct file_entry file, const struct read_options *options, struct trace *trace,
                struct file_account *account, struct error *error) {
    outcome_array outcomes = load_list(&(struct file_list){.files = {&file, 1}}, options);
    return make_run(outcomes, "", options, trace, account, error);
}

bool load_stream(struct stream *stream, const char *name, const struct read_options *options,
                 struct trace *trace, struct error *error) {
    outcome_array outcomes = {0};
    struct input_file input = {
        .name = name, .is_named = true, .options = options, .outcomes = &outcomes};
    load_input(&input, stream);
    outcomes.items[0].is_named = outcomes.count == 1;
    return make_run(outcomes, "", options, trace, NULL, error);
}
