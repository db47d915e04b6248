#include "questions/memory/answer.h"

#define MOST_SKETCH_CELLS 72

static void write_level(const struct terminal *terminal, const struct evidence_coverage *evidence) {
    if (evidence->level != LEVEL_COMPLETE) {
        struct buffer words = {0};
        buffer_printf(&words, "The evidence is %s. %s %s", level_names[evidence->level],
                      evidence->reason, evidence->remedy ? evidence->remedy : "");
        terminal_write_paragraph(terminal, 0, &words);
    }
}

static void describe_device(const struct terminal *terminal, const struct memory_device *device) {
    struct buffer words = {0};
    buffer_append(&words, device->device);
    buffer_printf(&words, " peaks at %s bytes.", units_count(device->peak.bytes).text);
    if (device->before_bytes > 0) {
        buffer_printf(&words,
                      " %s bytes were allocated before the recording began, and are not itemised.",
                      units_count(device->before_bytes).text);
    } else if (device->unmatched_free_count > 0) {
        buffer_printf(&words,
                      " That leaves out what was allocated before the recording began, of "
                      "which it saw %s free%s.",
                      units_count(device->unmatched_free_count).text,
                      units_plural(device->unmatched_free_count));
    }
    if (device->peak.unitemised_bytes > larger(device->before_bytes, 0)) {
        buffer_printf(&words,
                      " At the peak, %s bytes%s appear only in the allocator's totals, and are not "
                      "itemised.",
                      units_count(device->peak.unitemised_bytes).text,
                      device->before_bytes > 0 ? " in all" : "");
    }
    if (device->is_paired_by_size) {
        buffer_append(&words, TEXT(" The file has no addresses, so each free was paired with the "
                                   "latest allocation of its size."));
    }
    terminal_write_paragraph(terminal, 0, &words);
}

// Each cell is the highest that the device reached in its part of the time.
static void sketch_device(const struct terminal *terminal, const struct memory_replay *memory,
                          const struct memory_device *device) {
    static const char *const bars[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    int64_t cells = smaller(MOST_SKETCH_CELLS, (int64_t)terminal->width - 2);
    int64_t start_ns = memory->window.start_ns;
    double length_ns =
        (double)(smaller(memory->window.end_ns, memory->trace->duration_ns) - start_ns);
    struct curve curve = memory_curve(memory, device, (size_t)32 * MOST_SKETCH_CELLS);
    buffer_append(terminal->out, TEXT("▕"));
    int64_t live_bytes = 0;
    size_t next = 0;
    for (int64_t cell = 1; cell <= cells; cell++) {
        int64_t highest = live_bytes;
        for (; next < curve.points.count && (double)(curve.points.items[next].time_ns - start_ns) <=
                                                length_ns * (double)cell / (double)cells;
             next++) {
            live_bytes = curve.points.items[next].live_bytes;
            highest = larger(highest, live_bytes);
        }
        double share = share_of(highest, device->peak.bytes);
        buffer_append(terminal->out, text_of(bars[share > 0 ? (int)ceil(fmin(share, 1) * 8) : 0]));
    }
    buffer_append(terminal->out, TEXT("▏\n"));
}

static void write_blocks(const struct terminal *terminal, const char *title,
                         const struct block_list *list) {
    struct text line =
        text_printf("%s: %s in %s allocation%s", title, units_bytes(list->bytes).text,
                    units_count(list->count).text, units_plural(list->count));
    section_write_table(terminal, line.bytes, list->rows);
}

static bool has_category(const struct table *groups) {
    for (size_t index = 0; index < groups->row_count; index++) {
        if (((const struct memory_group *)table_row(groups, index))->name.bytes) {
            return true;
        }
    }
    return false;
}

static void write_owner_notes(const struct terminal *terminal, const struct memory_answer *result) {
    const struct memory_replay *memory = &result->logical->replay;
    struct buffer words = {0};
    if (memory->devices.count > 1) {
        buffer_append(&words, TEXT("The peak is that of all devices together; see --device. "));
    }
    struct buffer uses = {0};
    if (memory_say_uses(&result->uses, &uses)) {
        buffer_printf(&words, "The peak includes %.*s. ", (int)uses.length, uses.bytes);
    }
    if (result->uses.inferred_bytes > 0) {
        buffer_append(&words, TEXT("Parameters from before the recording are known by the size of "
                                   "their gradients, so frozen ones are missing. "));
    }
    if (result->uses.unknown_bytes > 0) {
        buffer_printf(
            &words,
            "Nothing shows what %s at the peak is for. To itemise that, start recording before "
            "the model is made. ",
            units_bytes(result->uses.unknown_bytes).text);
    }
    buffer_append(&words, text_of(result->owners_note ? result->owners_note : ""));
    if (words.length > 0) {
        buffer_append_byte(terminal->out, '\n');
        terminal_write_paragraph(terminal, 0, &words);
    }
}

static void write_logical(const struct terminal *terminal, const struct memory_answer *result,
                          const struct request *request) {
    static const char *const titles[] = {
        [ROW_PER_ALLOCATION] = "Lifetimes", [ROW_PER_SPAN] = "By span",
        [ROW_PER_CATEGORY] = "By category", [ROW_PER_MOMENT] = "Over time",
        [ROW_PER_MODULE] = "By module",     [ROW_PER_INSTANCE] = "By instance",
        [ROW_PER_FUNCTION] = "By function"};
    const struct logical_memory *logical = result->logical;
    const struct memory_replay *memory = &logical->replay;
    section_write_table(terminal, "Logical memory",
                        table_of_array(memory_device_type, memory->devices));
    write_level(terminal, &result->coverage.kinds[EVIDENCE_LOGICAL_MEMORY]);
    for (size_t index = 0; index < memory->devices.count && index < request->limit; index++) {
        buffer_append_byte(terminal->out, '\n');
        describe_device(terminal, &memory->devices.items[index]);
        sketch_device(terminal, memory, &memory->devices.items[index]);
    }
    enum memory_rows rows = request_choice(request, "group");
    if (rows == ROW_PER_ALLOCATION) {
        if (has_category(&logical->categories)) {
            section_write_table(terminal, "By category",
                                table_limited(logical->categories, request->limit));
        }
        write_blocks(terminal,
                     memory->devices.count > 1 ? "Live at the peak of all devices together"
                                               : "Live at the peak",
                     &logical->live_at_peak);
        write_blocks(terminal, "Never freed", &logical->never_freed);
    }
    section_write_table(terminal, titles[rows], result->rows);
    if (rows >= ROW_PER_MODULE) {
        write_owner_notes(terminal, result);
    }
}

static void write_absence(const struct terminal *terminal, const char *title,
                          const struct evidence_coverage *evidence, size_t count) {
    section_write_title(terminal, title);
    if (count > 0) {
        buffer_append(terminal->out, TEXT("None is selected.\n"));
    } else {
        write_level(terminal, evidence);
    }
}

static void write_findings(const struct terminal *terminal, const finding_array *findings) {
    ARRAY_EACH (const struct finding, finding, *findings) {
        buffer_append(terminal->out, finding == findings->items ? TEXT("") : TEXT("\n"));
        terminal_wrap(terminal, 0, finding->message);
        terminal_wrap(terminal, 0, finding->advice);
    }
}

void memory_write_text(const struct answer *answer, const struct terminal *terminal) {
    const struct memory_answer *result = answer->result;
    const struct coverage *coverage = &result->coverage;
    const struct evidence_coverage *samples = &coverage->kinds[EVIDENCE_PHYSICAL_MEMORY];
    write_findings(terminal, &result->findings);
    if (result->logical) {
        write_logical(terminal, result, answer->request);
    } else {
        write_absence(terminal, "Logical memory", &coverage->kinds[EVIDENCE_LOGICAL_MEMORY],
                      answer->trace->allocations.count);
    }
    if (result->physical) {
        section_write_table(terminal, "Physical memory",
                            table_of_array(memory_samples_type, result->physical->devices));
        write_level(terminal, samples);
    } else {
        write_absence(terminal, "Physical memory", samples,
                      answer->trace->measurements.memory_samples.count);
    }
    answer_write_health(answer, terminal);
}
