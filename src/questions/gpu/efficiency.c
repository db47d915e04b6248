#include "questions/gpu/efficiency.h"

#include "questions/common/steps.h"
#include "questions/gpu/call_costs.h"

void efficiency_add(struct efficiency *efficiency, const struct call_costs *costs, uint32_t span,
                    uint64_t duration_ns) {
    const struct call_cost *call = costs && span != NO_INDEX ? call_costs_find(costs, span) : NULL;
    efficiency->sums.all_ns += (double)duration_ns;
    if (!call) {
        return;
    }
    double part = call_costs_part(costs, span, (int64_t)duration_ns);
    efficiency->sums.modelled_ns += (double)duration_ns;
    efficiency->sums.has_operator |= call->is_operator;
    if (part > 0 && !isnan(call->flops)) {
        efficiency->sums.flops += part * call->flops;
        efficiency->sums.has_flops = true;
    }
    if (part > 0 && !isnan(call->bytes)) {
        efficiency->sums.bytes += part * call->bytes;
        efficiency->sums.has_bytes = true;
    }
    if (!isnan(call->compute_ns + call->memory_ns)) {
        efficiency->sums.rated_ns += (double)duration_ns;
        if (call->compute_ns > call->memory_ns) {
            efficiency->sums.compute_ns += part * call->compute_ns;
        } else {
            efficiency->sums.memory_ns += part * call->memory_ns;
        }
    }
}

static int64_t round_sum(double sum, bool is_known) {
    return is_known && sum < 0x1p63 ? llround(sum) : UNKNOWN;
}

static double divide(double amount, bool is_known, double whole) {
    return is_known && whole > 0 ? amount / whole : (double)NAN;
}

void efficiency_finish(struct efficiency *efficiency) {
    // Copies have sizes even in a trace without shapes, but say nothing of the kernels among them.
    if (!efficiency->sums.has_operator &&
        2 * efficiency->sums.modelled_ns < efficiency->sums.all_ns) {
        *efficiency = (struct efficiency){0};
    }
    bool has_flops = efficiency->sums.has_flops, has_bytes = efficiency->sums.has_bytes;
    double seconds = efficiency->sums.modelled_ns / (double)SECOND;
    double least_ns = efficiency->sums.compute_ns + efficiency->sums.memory_ns;
    efficiency->flops = round_sum(efficiency->sums.flops, has_flops);
    efficiency->bytes = round_sum(efficiency->sums.bytes, has_bytes);
    efficiency->flops_per_second = divide(efficiency->sums.flops, has_flops, seconds);
    efficiency->bytes_per_second = divide(efficiency->sums.bytes, has_bytes, seconds);
    efficiency->modelled_share =
        divide(efficiency->sums.modelled_ns, has_flops || has_bytes, efficiency->sums.all_ns);
    efficiency->peak_share = divide(least_ns, least_ns > 0, efficiency->sums.rated_ns);
    if (least_ns > 0) {
        efficiency->bound =
            efficiency->sums.compute_ns > efficiency->sums.memory_ns ? "compute" : "memory";
    }
}

struct cell efficiency_show_rate(double rate) {
    if (rate > 0 && rate < 0.001) {
        return cell_of_text(TEXT("<0.001"));
    }
    double scale = rate >= 100 ? 1 : rate >= 10 ? 10 : rate >= 1 ? 100 : 1000;
    return isnan(rate) ? NULL_CELL : cell_of_real(round(rate * scale) / scale);
}

struct step_costs {
    struct efficiency all;
    // How long its matrix work takes at the peaks of its types. NaN if one is not known.
    double model_ns, recomputation_ns;
    double multiplying_ns, unmodelled_multiplying_ns; // on the device
};

static void add_to_step(struct step_costs *step, const struct call_costs *costs, uint32_t span) {
    int64_t duration_ns = costs->trace->spans.duration_ns[span];
    const struct call_cost *call = call_costs_find(costs, span);
    efficiency_add(&step->all, costs, span, (uint64_t)duration_ns);
    if (call && call->is_matrix_work) {
        *(call->is_recomputation ? &step->recomputation_ns : &step->model_ns) +=
            call_costs_part(costs, span, duration_ns) * call->compute_ns;
        step->multiplying_ns += (double)duration_ns;
    } else if (judge_multiplying(trace_span_label(costs->trace, span)) == MULTIPLIES_SURELY) {
        step->unmodelled_multiplying_ns += (double)duration_ns;
    }
}

static void add_device(const struct call_costs *costs, uint32_t process, const int64_t *backlogs_ns,
                       struct step_costs *steps) {
    const struct trace *trace = costs->trace;
    const struct process *device = &trace->processes.items[process];
    for (uint32_t track = device->first_track; track < device->first_track + device->track_count;
         track++) {
        const struct track *stream = &trace->tracks.items[track];
        for (uint32_t span = stream->first_span; span < stream->first_span + stream->span_count;
             span++) {
            const struct label *label = trace_span_label(trace, span);
            if (!span_kind_is_leaf(label->kind) || !label_is_work(label) ||
                (trace->omits_unlaunched_work && trace->spans.launch[span] == NO_INDEX)) {
                continue;
            }
            uint32_t step = steps_find(trace, device->source,
                                       steps_launch_time(trace, span, backlogs_ns[track]));
            if (step != NO_INDEX) {
                add_to_step(&steps[step], costs, span);
            }
        }
    }
}

static void finish_step(struct device_step *step, struct step_costs *sums) {
    efficiency_finish(&sums->all);
    double step_ns = (double)step->step_ns;
    // A utilisation that lacks most of the products would only mislead.
    bool is_known = sums->model_ns > 0 && sums->unmodelled_multiplying_ns <= sums->multiplying_ns;
    step->flops = sums->all.flops;
    step->mfu = divide(sums->model_ns, is_known, step_ns);
    step->hfu = divide(sums->model_ns + sums->recomputation_ns, is_known, step_ns);
    step->modelled_share = step->flops == UNKNOWN ? (double)NAN : sums->all.modelled_share;
}

void efficiency_measure_steps(const struct call_costs *costs, struct devices *devices) {
    const struct trace *trace = costs->trace;
    if (!costs->has_operators) {
        return;
    }
    int64_t *backlogs_ns = steps_find_backlogs(trace);
    struct step_costs *steps = memory_allocate(trace->steps.count, sizeof *steps);
    uint32_t process = NO_INDEX;
    ARRAY_EACH (struct device_step, step, devices->steps) {
        if (step->process != process) {
            process = step->process;
            uint32_t source = trace->processes.items[process].source;
            size_t first = trace_first_step_after(trace, &trace->steps, source, INT64_MIN);
            size_t end = trace_first_step_after(trace, &trace->steps, source, INT64_MAX);
            memset(steps + first, 0, (end - first) * sizeof *steps);
            add_device(costs, process, backlogs_ns, steps);
        }
        finish_step(step, &steps[step->index]);
    }
    memory_free(steps);
    memory_free(backlogs_ns);
}
