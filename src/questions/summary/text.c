// The summary on one screen.
#include "questions/common/health_report.h"
#include "questions/summary/summary.h"

static void add_count(struct buffer *facts, int64_t count, const char *noun) {
    if (count > 0) {
        buffer_printf(facts, ", %s %s%s", units_count(count).text, noun, units_plural(count));
    }
}

static void write_identity(const struct terminal *terminal, const struct summary *summary) {
    const struct trace *trace = &summary->trace;
    struct buffer facts = {0};
    buffer_printf(&facts, "%s, %s", summary->format, units_bytes(summary->bytes).text);
    int64_t files = 1; // one may hold several sources
    for (size_t index = 1; index < trace->sources.count; index++) {
        files += trace->sources.items[index].path != trace->sources.items[index - 1].path;
    }
    add_count(&facts, files > 1 ? files : 0, "file");
    if (trace->waves.line_count == 0 || trace->duration_ns > 0) { // a thread trace counts cycles
        buffer_printf(&facts, ", %s long", trace_spell_duration(trace, trace->duration_ns).text);
    }
    add_count(&facts, (int64_t)trace->waves.wave_count, "wave");
    add_count(&facts, (int64_t)trace->waves.line_count, "listed line");
    add_count(&facts, trace->spans.count, "span");
    add_count(&facts, (int64_t)trace->tracks.count, "track");
    add_count(&facts, (int64_t)trace->counters.count, "counter");
    add_count(&facts, summary->steps.count, "step");
    if (summary->steps.count > 0) {
        buffer_printf(&facts, " (median %s)", units_duration(summary->steps.median_ns).text);
    }
    add_count(&facts, (int64_t)trace->framing.frames.count, "frame");
    terminal_write(terminal, STYLE_BOLD, summary->title);
    buffer_append_byte(terminal->out, '\n');
    terminal_write_paragraph(terminal, 0, &facts);
    inference_describe(summary->inference, &facts);
    terminal_write_paragraph(terminal, 0, &facts);
}

// The span from first work to last hides the time that steps spend on the host at either end.
static void write_devices(const struct terminal *terminal, const struct devices *gpu) {
    const struct device_time *first = &gpu->devices.items[0];
    const struct device_time *end = first + gpu->devices.count;
    bool has_steps = true;
    for (const struct device_time *device = first; device < end; device++) {
        has_steps &= device->steps.length_ns > 0;
    }
    double least = NAN, most = NAN;
    for (const struct device_time *device = first; device < end; device++) {
        double share = has_steps ? device->steps.busy_share : device->time.busy_share;
        least = fmin(least, share);
        most = fmax(most, share);
    }
    struct buffer words = {0};
    if (gpu->devices.count == 1) {
        buffer_printf(
            &words, "%s%s%s%s was busy for %s of %s (%s) %s.", first->device.bytes,
            first->model.length ? " (" : "", first->model.bytes, first->model.length ? ")" : "",
            units_duration(has_steps ? first->steps.busy_ns : first->time.busy_ns).text,
            units_duration(has_steps ? first->steps.length_ns : first->time.span_ns).text,
            units_share(least).text, has_steps ? "over the steps" : "from first work to last");
    } else {
        buffer_printf(&words, "%zu GPUs were busy for between %s and %s of %s.", gpu->devices.count,
                      units_share(least).text, units_share(most).text,
                      has_steps ? "the steps' time" : "the time from first work to last");
    }
    terminal_write_paragraph(terminal, 0, &words);
}

static void write_side(const struct terminal *terminal, const struct summary *summary,
                       enum side side) {
    const char *place = side == SIDE_HOST ? "on the host" : "on the device";
    const struct column columns[] = {
        NAMED_COLUMN(NULL, top_row, self_ns, NULL, AS_DURATION, HEADED("   self", 0)),
        NAMED_COLUMN(NULL, top_row, self_share, NULL, AS_SHARE, HEADED(" share", 0)),
        NAMED_COLUMN(NULL, top_row, count, NULL, AS_COUNT, HEADED("  count", 1)),
        NAMED_COLUMN(NULL, top_row, name, NULL, AS_TEXT, HEADED(place, 0)),
    };
    const struct table_type type = TABLE_TYPE(top_row, NULL, columns, NULL);
    top_rows rows = {0};
    top_take_side(&summary->top, side, summary->limit, &rows);
    struct table table = table_of_array(type, rows);
    table.is_lower_bound = top_row_is_lower_bound;
    table_write_apart(&table, terminal);
}

static void write_findings(const struct terminal *terminal, const struct summary *summary) {
    for (size_t index = 0; index < summary->findings.count; index++) {
        const struct finding *finding = &summary->findings.items[index];
        buffer_printf(terminal->out, "%s%zu. ", index == 0 ? "\n" : "", index + 1);
        struct buffer words = {0};
        buffer_append(&words, finding->message);
        if (finding->level != LEVEL_COMPLETE) {
            buffer_printf(&words, " (Its evidence is %s.)", level_names[finding->level]);
        }
        terminal_write_paragraph(terminal, strlen("1. "), &words);
        buffer_append(terminal->out, TEXT("   "));
        terminal_write(terminal, STYLE_COMMAND, finding->command);
        buffer_append_byte(terminal->out, '\n');
    }
}

void summary_write_text(const struct answer *answer, const struct terminal *terminal) {
    const struct summary *summary = answer->result;
    write_identity(terminal, summary);
    health_write_verdict(terminal, &summary->trace.health);
    if (summary->gpu.devices.count > 0) {
        write_devices(terminal, &summary->gpu);
    }
    if (summary->build) {
        build_write_text(summary->build, terminal);
    }
    if (!summary->build || !build_explains_host(summary->build)) {
        write_side(terminal, summary, SIDE_HOST);
    }
    write_side(terminal, summary, SIDE_DEVICE);
    if (summary->top.rows.count == 0 && summary->trace.waves.line_count == 0) {
        buffer_append(terminal->out, TEXT("\nThere are no spans to show.\n"));
    }
    write_findings(terminal, summary);
}
