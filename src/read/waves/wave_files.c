// Reads the waves' files on several threads. They are decoded a batch at a time and committed in
// the index's order, so the result does not depend on the threads.
#include "base/parallel.h"
#include "read/waves/draft.h"

#define DRAFTS_PER_WORKER 8

struct wave_batch {
    const struct capture_reader *reader;
    struct wave_decoder decoder;
    const struct listed_wave *listed;
    struct wave_draft *drafts;
    struct buffer *buffers; // one a worker, so that it stays in that core's cache
};

static void decode_one(void *context, size_t index, unsigned worker) {
    const struct wave_batch *batch = context;
    struct wave_draft *draft = &batch->drafts[index];
    draft_begin(draft, batch->listed[index].wave);
    draft->part.bytes = batch->buffers[worker];
    part_open(&draft->part, batch->listed[index].file, batch->reader->options);
    draft_decode(draft, &batch->decoder);
    part_finish(&draft->part);
    batch->buffers[worker] = draft->part.bytes;
    draft->part.bytes = (struct buffer){0};
}

static void commit_one(struct capture_reader *reader, struct wave_draft *draft) {
    if (draft->instructions.count + draft->segments.count > 0) {
        draft_commit(draft, reader);
    } else {
        // The wave is counted once, whatever the damage, but a limit is named.
        draft->part.health = (struct health){.issues[ISSUE_PART_LIMIT] =
                                                 draft->part.health.issues[ISSUE_PART_LIMIT]};
        draft->part.faults = (struct json_faults){0};
        health_add(&draft->part.health, ISSUE_MISSING_WAVE,
                   (struct issue_tally){.count = 1, .file = 0, .first_offset = UNKNOWN});
    }
    part_commit(reader, &draft->part);
}

static struct wait_rule *make_rules(const struct capture_reader *reader) {
    const struct wave_dispatch *dispatch = &reader->dispatch;
    struct wait_rule *rules = memory_allocate(dispatch->lines.count, sizeof *rules);
    for (uint32_t line = 0; line < dispatch->lines.count; line++) {
        string_id text = reader->tables->lines.items[line].text;
        rules[line] = assembly_wait_rule(builder_text(reader->builder, text), dispatch->generation);
    }
    return rules;
}

static uint32_t count_lines_used(const struct wave_tables *tables, const struct wave *wave) {
    int64_t count = 0;
    for (uint32_t index = 0; index < wave->instructions.count; index++) {
        uint32_t line = tables->instructions.items[wave->instructions.first + index].line;
        count = line == NO_INDEX ? count : larger(count, line + 1);
    }
    for (uint32_t index = 0; index < wave->dependencies.count; index++) {
        struct wave_dependency pair = tables->dependencies.items[wave->dependencies.first + index];
        count = larger(count, larger(pair.wait_line, pair.memory_line) + 1);
    }
    return (uint32_t)count;
}

static void make_up_listing(struct capture_reader *reader) {
    struct wave_dispatch *dispatch = &reader->dispatch;
    struct wave_line line = {.text = builder_string(reader->builder, TEXT("(not listed)")),
                             .address = UNKNOWN,
                             .listed = {UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN}};
    for (uint32_t index = 0; index < dispatch->waves.count; index++) {
        const struct wave *wave = &reader->tables->waves.items[index];
        for (uint32_t count = count_lines_used(reader->tables, wave); line.id < count; line.id++) {
            listing_add(reader, line);
        }
    }
}

static bool has_states(const struct capture_reader *reader) {
    const struct wave *waves = reader->tables->waves.items;
    for (uint32_t index = 0; index < reader->dispatch.waves.count; index++) {
        if (waves[index].segments.count == 0) {
            return false;
        }
    }
    return true;
}

void wave_files_read(struct capture_reader *reader) {
    unsigned jobs = (unsigned)larger(reader->options->scanning.jobs, 1);
    size_t batch_size = (size_t)jobs * DRAFTS_PER_WORKER;
    struct wait_rule *rules = make_rules(reader);
    struct wave_batch batch = {
        reader,
        {reader->dispatch.layout, &reader->line_of_id, reader->tables->lines.items,
         reader->dispatch.lines.count, rules},
        .drafts = memory_allocate(batch_size, sizeof *batch.drafts),
        .buffers = memory_allocate(jobs, sizeof *batch.buffers),
    };
    for (size_t first = 0; first < reader->listed.count; first += batch_size) {
        size_t count =
            (size_t)smaller((int64_t)batch_size, (int64_t)(reader->listed.count - first));
        batch.listed = &reader->listed.items[first];
        parallel_for(jobs, count, decode_one, &batch);
        for (size_t index = 0; index < count; index++) {
            commit_one(reader, &batch.drafts[index]);
            capture_file_release(batch.listed[index].file);
        }
    }
    if (!batch.decoder.lines) {
        make_up_listing(reader);
    }
    builder_report(reader->builder, ISSUE_MISSING_WAVE_PART, !has_states(reader), UNKNOWN);
    for (size_t index = 0; index < batch_size; index++) {
        draft_free(&batch.drafts[index]);
    }
    for (unsigned worker = 0; worker < jobs; worker++) {
        buffer_free(&batch.buffers[worker]);
    }
}
