// The summary on one screen.
#include "questions/common/health_report.h"
#include "questions/summary/summary.h"

// A smaller gain would be printed as 0%.
#define LEAST_SPELT_SHARE 0.005
// With this much of the steps' time, work that no step launched explains a low busy share.
#define LEAST_EARLIER_SHARE 0.05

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
        int64_t earlier_ns = first->unlaunched_count < first->work_count ? first->unlaunched_ns : 0;
        if (has_steps && least < 1 - LEAST_EARLIER_SHARE &&
            share_of(earlier_ns, first->steps.length_ns) >= LEAST_EARLIER_SHARE) {
            buffer_printf(&words, " It also ran %s of work launched before the recording.",
                          units_duration(earlier_ns).text);
        }
    } else {
        buffer_printf(&words, "%zu %ss were busy for ", gpu->devices.count, devices_noun(gpu));
        if (strcmp(units_share(least).text, units_share(most).text) != 0) {
            buffer_printf(&words, "between %s and ", units_share(least).text);
        }
        buffer_printf(&words, "%s of %s.", units_share(most).text,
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

static void say_gain(struct buffer *words, const struct summary *summary,
                     const struct finding *finding) {
    double share = share_of(finding->saving_ns, finding->whole_ns);
    if (share < LEAST_SPELT_SHARE) {
        buffer_printf(words, "Gain: next to nothing, while other work sets the pace.");
        return;
    }
    buffer_printf(words, "Gain: about %s of the %s %s (%.0f%%).",
                  trace_spell_duration(&summary->trace, finding->saving_ns).text,
                  trace_spell_duration(&summary->trace, finding->whole_ns).text, finding->per,
                  100 * share);
}

static void write_finding(const struct terminal *terminal, const struct summary *summary,
                          const struct finding *finding) {
    struct text number = text_printf("%zu. ", (size_t)(finding - summary->findings.items) + 1);
    buffer_append(terminal->out, number);
    struct buffer words = {0};
    buffer_append(&words, finding->message);
    if (finding->advice.bytes && finding->where.length > 0 && !finding->has_place_in_message &&
        !text_contains_ignoring_case(finding->message, finding->where)) {
        buffer_append(&words, TEXT(" Where: "));
        buffer_append(&words, finding->where);
        buffer_append_byte(&words, '.');
    }
    if (finding->level != LEVEL_COMPLETE && finding->urgency != URGENCY_FAULT) {
        buffer_printf(&words, " (Its evidence is %s.)", level_names[finding->level]);
    }
    terminal_write_paragraph(terminal, number.length, &words);
    if (finding->advice.bytes) {
        buffer_printf(terminal->out, "%*s", (int)number.length, "");
        terminal_wrap(terminal, number.length, finding->advice);
    }
    if (finding->saving_ns != UNKNOWN) {
        buffer_printf(terminal->out, "%*s", (int)number.length, "");
        say_gain(&words, summary, finding);
        terminal_write_paragraph(terminal, number.length, &words);
    }
    buffer_printf(terminal->out, "%*s", (int)number.length, "");
    terminal_write(terminal, STYLE_COMMAND, finding->command);
    buffer_append_byte(terminal->out, '\n');
}

static void write_findings(const struct terminal *terminal, const struct summary *summary) {
    buffer_append(terminal->out, summary->findings.count > 0 ? TEXT("\n") : TEXT(""));
    ARRAY_EACH (const struct finding, finding, summary->findings) {
        write_finding(terminal, summary, finding);
    }
    if (summary->omitted_findings > 0) {
        buffer_printf(terminal->out, "%s lesser finding%s; see --all.\n",
                      units_count(summary->omitted_findings).text,
                      units_plural(summary->omitted_findings));
    }
}

void summary_write_text(const struct answer *answer, const struct terminal *terminal) {
    const struct summary *summary = answer->result;
    write_identity(terminal, summary);
    if (summary->headline.sentence.bytes) {
        terminal_style(terminal, STYLE_BOLD);
        terminal_wrap(terminal, 0, summary->headline.sentence);
        terminal_style(terminal, STYLE_PLAIN);
    }
    struct buffer inference = {0};
    inference_describe(summary->inference, &inference);
    terminal_write_paragraph(terminal, 0, &inference);
    health_write_verdict(terminal, &summary->trace.health);
    if (summary->gpu.devices.count > 0) {
        write_devices(terminal, &summary->gpu);
    }
    write_findings(terminal, summary);
    if (summary->build) {
        build_write_text(summary->build, terminal);
    }
    if (!summary->build || !build_explains_host(summary->build)) {
        write_side(terminal, summary, SIDE_HOST);
    }
    write_side(terminal, summary, SIDE_DEVICE);
    if (summary->top.rows.count == 0 && summary->top.self_ns[SIDE_HOST] == 0 &&
        summary->trace.waves.line_count == 0) {
        buffer_append(terminal->out, TEXT("\nThere are no spans to show.\n"));
    }
}
