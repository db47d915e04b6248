// What is known of the document being read. Only the committing thread touches it.
#pragma once

#include "build/builder_rows.h"
#include "read/trace_event/batch.h"

// A flow point of a launch. It is needed only if the document has no correlation ids.
struct launch_flow {
    event_id process, thread;
    struct flow_point point;
};

struct timeless_span {
    uint32_t track;
    struct span_draft span;
};

struct device_model {
    event_id id;
    string_id name;
};

struct document {
    ARRAY(struct launch_flow) launch_flows;
    ARRAY(struct timeless_span) timeless_spans; // time and duration 0
    source_part_array parts;                    // of an export
    ARRAY(event_id) processes;
    ARRAY(struct device_model) device_models;
    struct map tracks; // of threads, by process and thread id
    int64_t clock_base_ns;
    bool is_export; // weft wrote it
};

struct trace_event_reader {
    const struct reading *reading;
    struct builder *builder;
    struct document document;
    atomic_bool has_correlation; // in the document so far; workers read it to save work
    bool has_events;             // in any document
};

// Finds or creates.
uint32_t document_process(struct trace_event_reader *reader, event_id process);

void document_commit(void *context, void *committed);

// Adds what could be judged only once all events were seen.
void document_commit_deferred(struct trace_event_reader *reader);

void document_read_member(void *context, struct text key, const struct json_value *value,
                          int64_t offset);

// Says what each process is called if it proves to be a device.
void document_name_devices(struct trace_event_reader *reader);
