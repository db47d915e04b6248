#include "questions/diagnoses/remedy.h"

#include <inttypes.h>

#include "base/readable.h"
#include "base/sort.h"
#include "questions/diagnoses/host_time.h"
#include "read/vocabulary/costs.h"

// A stream rests about this long between two kernels. A replay keeps those rests, so they are taken
// from the fused work instead.
#define REST_NS MICROSECOND

// A host that takes longer than this from one launch to the next is doing something else as well.
#define LONGEST_DISPATCH_NS MILLISECOND

enum {
    NAME_WIDTH = 48,
    MOST_FUNCTIONS = 2,
    MOST_SHOWN_INPUTS = 2,
};

struct spared_time {
    uint32_t process;
    struct interval time;
};

bool parts_share_stream(const struct workload *workload, size_t part, size_t other) {
    const struct replay_part *parts = workload->replay->parts.items;
    return part_is_work(workload, part) && part_is_work(workload, other) &&
           parts[part].track == parts[other].track && parts[part].step == parts[other].step;
}

static const struct label *find_operator(const struct workload *workload, size_t part) {
    uint32_t label = workload->owners[part].operator_label;
    return label == NO_INDEX ? NULL : &workload->replay->trace->labels.items[label];
}

bool part_has_purpose(const struct workload *workload, size_t part, enum purpose purpose) {
    const struct label *caller = find_operator(workload, part);
    return part_label(workload, part)->purpose == purpose || (caller && caller->purpose == purpose);
}

bool part_is_eager(const struct workload *workload, size_t part) {
    const struct label *label = part_label(workload, part);
    if (label->kind == SPAN_COPY) {
        return copy_stays_on_device(trace_text(workload->replay->trace, label->name));
    }
    return label->kind == SPAN_MEMSET || label->purpose == PURPOSE_EAGER_PASS ||
           label->purpose == PURPOSE_EAGER_COPY || label->purpose == PURPOSE_DIVIDES_MOMENTS;
}

bool part_only_moves(const struct workload *workload, size_t part) {
    const struct label *label = part_label(workload, part), *caller = find_operator(workload, part);
    return part_is_eager(workload, part) &&
           (label->kind != SPAN_KERNEL || label->purpose == PURPOSE_EAGER_COPY ||
            label->work_kind == KIND_COPY || (caller && caller->work_kind == KIND_COPY));
}

bool parts_are_alike(const struct workload *workload, size_t part, size_t other) {
    return part_label(workload, part)->name == part_label(workload, other)->name &&
           workload->owners[part].operator_label == workload->owners[other].operator_label;
}

bool workload_runs_pytorch(const struct workload *workload) {
    ARRAY_EACH (const struct label, label, workload->replay->trace->labels) {
        if (label->purpose == PURPOSE_EAGER_PASS || label->purpose == PURPOSE_EAGER_COPY ||
            label->purpose == PURPOSE_SINGLE_PRODUCT) {
            return true;
        }
    }
    return false;
}

int64_t stretch_ns(const struct workload *workload, struct stretch stretch) {
    int64_t sum_ns = 0;
    for (size_t part = stretch.first; part < stretch.end; part++) {
        sum_ns = add_saturating(sum_ns, part_ns(workload, part));
    }
    return sum_ns;
}

struct remedy remedy_begin(const struct workload *workload) {
    return (struct remedy){.workload = workload,
                           .factors = replay_unchanged(workload->replay),
                           .is_cause =
                               memory_allocate(workload->replay->parts.count + 1, sizeof(bool))};
}

void remedy_free(struct remedy *remedy) {
    memory_free(remedy->factors);
    memory_free(remedy->is_cause);
    array_free(remedy->launches);
}

void remedy_speed_up(struct remedy *remedy, size_t part, double factor) {
    factor = fmax(fmin(factor, 1), 0);
    remedy->factors[part] = (float)factor;
    remedy->saved_ns += (1 - factor) * (double)part_ns(remedy->workload, part);
}

void remedy_mend(struct remedy *remedy, size_t part, double factor) {
    const struct replay_part *cause = &remedy->workload->replay->parts.items[part];
    remedy_speed_up(remedy, part, factor);
    remedy->is_cause[part] = true;
    remedy->cause_ns = add_saturating(remedy->cause_ns, cause->duration_ns);
    remedy->cause_count++;
    if (!remedy->example || cause->duration_ns > remedy->example->duration_ns) {
        remedy->example = cause;
    }
}

// What the host does from one launch to the next is the price of the second.
static void spare_launch(struct remedy *remedy, size_t part) {
    const struct replay *replay = remedy->workload->replay;
    const struct trace *trace = replay->trace;
    uint32_t before = trace->spans.launch[replay->parts.items[part - 1].span];
    uint32_t launch = trace->spans.launch[replay->parts.items[part].span];
    if (before == NO_INDEX || launch == NO_INDEX) {
        return;
    }
    struct interval time = {trace_span_end_ns(trace, before), trace_span_end_ns(trace, launch)};
    if (time.end_ns > time.start_ns && time.end_ns - time.start_ns <= LONGEST_DISPATCH_NS) {
        uint32_t process = trace->tracks.items[trace_span_track(trace, launch)].process;
        array_push(remedy->launches, (struct spared_time){process, time});
    }
}

void remedy_fuse(struct remedy *remedy, struct stretch stretch, double fused_ns) {
    double whole_ns = fmax((double)stretch_ns(remedy->workload, stretch), 1);
    double rests_ns = (double)(stretch.end - stretch.first - 1) * (double)REST_NS;
    for (size_t part = stretch.first; part < stretch.end; part++) {
        remedy_mend(remedy, part, fused_ns / whole_ns);
        remedy->factors[part] = (float)fmax((double)remedy->factors[part] - rests_ns / whole_ns, 0);
        if (part > stretch.first) {
            spare_launch(remedy, part);
        }
    }
}

static int64_t per_step(const struct remedy *remedy, double sum) {
    return workload_per_step(remedy->workload, llround(fmin(sum, (double)LATEST_TIME_NS)));
}

double remedy_saved_share(const struct remedy *remedy) {
    return share_of(per_step(remedy, remedy->saved_ns), remedy->workload->busy_ns);
}

ORDER_BY(ends_earlier, spared_time, RISING(process) RISING(time.end_ns))

static bool is_spared(const struct remedy *remedy, const struct replay_part *part) {
    const struct spared_time *all = remedy->launches.items;
    int64_t middle_ns = part->start_ns + part->duration_ns / 2;
    struct spared_time sought = {
        .process = remedy->workload->replay->trace->tracks.items[part->track].process,
        .time.end_ns = middle_ns};
    size_t index;
    SEARCH_FIRST(index, 0, remedy->launches.count, ends_earlier(&sought, &all[index]));
    return index < remedy->launches.count && all[index].process == sought.process &&
           all[index].time.start_ns <= middle_ns;
}

// A collection or an allocation that strikes between two launches would strike anyway.
static void spare_host(struct remedy *remedy, const struct host_time *host) {
    array_sort(remedy->launches, ends_earlier);
    for (size_t index = 0; index < host->part_count && remedy->launches.count > 0; index++) {
        const struct replay_part *part = &host->parts[index];
        if (part->kind == PART_HOST && part->track != NO_INDEX &&
            host->uses[index] == USE_LAUNCHING && is_spared(remedy, part)) {
            remedy->factors[index] = 0;
        }
    }
}

// The profiler slows the host, and so would both hide a device's gain and swell that of a launch.
struct estimate remedy_estimate(struct remedy *remedy, double least_share) {
    if (!remedy->example || !(remedy_saved_share(remedy) >= least_share)) {
        return (struct estimate){.is_worth_saying = false};
    }
    if (remedy->workload->host) {
        spare_host(remedy, remedy->workload->host);
    }
    return (struct estimate){.saving_ns = workload_saving_ns(
                                 remedy->workload, remedy->workload->baseline, remedy->factors),
                             .is_worth_saying = true};
}

static double cause_share(const struct remedy *remedy) {
    const struct workload *workload = remedy->workload;
    return fmin(share_of(workload_per_step(workload, remedy->cause_ns), workload->busy_ns), 1);
}

void remedy_say_cost(const struct remedy *remedy, struct buffer *words) {
    buffer_printf(words, "%s%s (%s of the GPU's work)",
                  units_duration(workload_per_step(remedy->workload, remedy->cause_ns)).text,
                  workload_each(remedy->workload), units_share(cause_share(remedy)).text);
}

// The causes' time, by each sort of owner.
struct origins {
    struct places modules, instances, functions, operators, kernels;
};

static struct origins find_origins(const struct remedy *remedy) {
    const struct workload *workload = remedy->workload;
    const struct trace *trace = workload->replay->trace;
    struct origins origins = {0};
    for (size_t part = 0; part < workload->replay->parts.count; part++) {
        if (!remedy->is_cause[part]) {
            continue;
        }
        const struct owners *owners = &workload->owners[part];
        const struct label *caller = find_operator(workload, part);
        int64_t time_ns = part_ns(workload, part);
        places_add(&origins.modules, owners_text(workload->index, owners->module), time_ns);
        places_add(&origins.instances, owners_text(workload->index, owners->instance), time_ns);
        places_add(&origins.functions, owners_text(workload->index, owners->function), time_ns);
        if (caller) {
            places_add(&origins.operators, trace_text(trace, caller->name), time_ns);
        } else {
            places_add(&origins.kernels, trace_text(trace, part_label(workload, part)->name),
                       time_ns);
        }
    }
    return origins;
}

// The name of the place that has nearly all of the causes' time; or empty.
static struct text find_sole_place(const struct places *places, int64_t cause_ns) {
    ARRAY_EACH (const struct place_total, place, places->all) {
        if (place->amount > cause_ns - cause_ns / 5) {
            return place->name;
        }
    }
    return TEXT("");
}

// Stacks that cover only a little of the causes would name the wrong place.
static bool covers_most(const struct places *places, int64_t cause_ns) {
    int64_t sum_ns = 0;
    ARRAY_EACH (const struct place_total, place, places->all) {
        sum_ns = add_saturating(sum_ns, place->amount);
    }
    return sum_ns > cause_ns / 4;
}

ORDER_BY(takes_longer, place_total, FALLING(amount))

// Their paths are long, so a line has room for only a few.
static void say_functions(struct places *functions, struct buffer *words) {
    array_keep_first(functions->all, (size_t)MOST_FUNCTIONS, takes_longer);
    ARRAY_EACH (const struct place_total, function, functions->all) {
        if (function->amount >= functions->all.items->amount / 3) {
            buffer_append(words, function == functions->all.items ? TEXT("") : TEXT(" and "));
            readable_append(words, function->name, NAME_WIDTH);
        }
    }
}

void remedy_say_place(const struct remedy *remedy, struct finding_writer *writer) {
    struct origins origins = find_origins(remedy);
    struct buffer *where = &writer->where;
    struct text instance = find_sole_place(&origins.instances, remedy->cause_ns);
    if (instance.length > 0) {
        readable_append(where, instance, NAME_WIDTH);
    } else if (covers_most(&origins.modules, remedy->cause_ns)) {
        places_say(&origins.modules, where);
    }
    if (covers_most(&origins.functions, remedy->cause_ns)) {
        buffer_append(where, where->length > 0 ? TEXT(", in ") : TEXT(""));
        say_functions(&origins.functions, where);
    }
    if (where->length == 0) {
        bool has_operators = covers_most(&origins.operators, remedy->cause_ns);
        places_say(has_operators ? &origins.operators : &origins.kernels, where);
        if (workload_runs_pytorch(remedy->workload)) {
            buffer_append(&writer->advice,
                          TEXT(" To see the modules, record with with_stack=True."));
        }
    }
}

static void say_tensor(const struct operator_input *tensor, struct buffer *words) {
    for (size_t dimension = 0; dimension < tensor->rank; dimension++) {
        buffer_printf(words, "%s%" PRId64, dimension > 0 ? "×" : "", tensor->sizes[dimension]);
    }
}

void remedy_say_shapes(const struct remedy *remedy, size_t part, struct finding_writer *writer) {
    const struct workload *workload = remedy->workload;
    const struct label *caller = find_operator(workload, part);
    struct operator_inputs inputs;
    if (!caller ||
        !operator_inputs_parse(writer->trace, workload->owners[part].operator_arguments, &inputs)) {
        return;
    }
    size_t shown_count = 0;
    for (size_t index = 0; index < inputs.count && shown_count < MOST_SHOWN_INPUTS; index++) {
        if (inputs.items[index].form != INPUT_TENSOR || inputs.items[index].rank < 2) {
            continue;
        }
        if (shown_count++ == 0) {
            buffer_append(&writer->where, TEXT("; "));
            readable_append(&writer->where, trace_text(writer->trace, caller->name), NAME_WIDTH);
        }
        buffer_append(&writer->where, shown_count == 1 ? TEXT(" of ") : TEXT(" and "));
        say_tensor(&inputs.items[index], &writer->where);
    }
}

struct finding *remedy_add_finding(const struct remedy *remedy, struct finding_writer *writer,
                                   const char *code, struct estimate estimate, const char *groups) {
    const struct workload *workload = remedy->workload;
    finding_add_figure(writer, "gpu_ns",
                       cell_of_integer(workload_per_step(workload, remedy->cause_ns)));
    finding_add_figure(writer, "gpu_share", cell_of_real(cause_share(remedy)));
    finding_add_figure(writer, "kernel_count",
                       cell_of_integer(workload_per_step(workload, remedy->cause_count)));
    finding_add_figure(writer, "gpu_saving_ns",
                       cell_of_integer(per_step(remedy, remedy->saved_ns)));
    if (remedy->launches.count > 0 &&
        estimate.saving_ns > workload_per_step(workload, remedy->cause_ns)) {
        buffer_append(&writer->message, TEXT(" Launching them holds up the host too."));
    }
    finding_begin_command(writer, "gpu");
    size_t example = (size_t)(remedy->example - workload->replay->parts.items);
    if (!find_operator(workload, example)) {
        finding_match_name(writer, trace_text(writer->trace, part_label(workload, example)->name));
        return workload_add_finding(writer, code, estimate, remedy->example);
    }
    finding_repeat_times(writer);
    buffer_printf(&writer->command, " --group %s", groups);
    struct finding *finding = workload_add_finding(writer, code, estimate, remedy->example);
    finding->name = (struct text){0}; // it is about the command's groups, and no one kernel
    return finding;
}
