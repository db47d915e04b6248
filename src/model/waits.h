// The arguments with which a mark on a stream says what is waited for.
#pragma once

enum wait_key {
    WAIT_OWN_STREAM,
    WAIT_AWAITED_STREAM,
    WAIT_RECORDING_CALL, // the correlation id of the call that recorded the awaited event
    WAIT_CORRELATION,    // on that call
    WAIT_KEY_COUNT,
};

static inline const char *wait_key_name(enum wait_key key) {
    static const char *const names[] = {"stream", "wait_on_stream",
                                        "wait_on_cuda_event_record_corr_id", "correlation"};
    return names[key];
}
