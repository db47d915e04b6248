// libweft records what a program does into a .weft file that survives a crash.
//
//     weft_start("run.weft");
//     { WEFT_ZONE("physics"); step(); }
//     weft_stop();
//
// Macros record events. While nothing is being recorded each costs one test, and its arguments are
// not evaluated. With WEFT_DISABLE defined, the whole header compiles to nothing.
//
// Any thread may call anything, but not from a signal handler. Strings are UTF-8 and are copied;
// NULL is empty. Nothing here aborts, prints or changes errno. See docs/recorder.md.
#ifndef WEFT_WEFT_H
#define WEFT_WEFT_H

#include <weft/calls.h>

#define WEFT_IS_RECORDING() (WEFT_SESSION_() != 0)

// Zones. Their names and categories are string literals.

// Each of these lasts to the end of its scope.
#define WEFT_ZONE(name) WEFT_ZONE_IN("", name)
#define WEFT_ZONE_IN(category, name) WEFT_SCOPE_(WEFT_SITE_ZONE, category, "" name)
#define WEFT_FUNCTION() WEFT_SCOPE_(WEFT_SITE_ZONE, "", __func__)
// Also reads the thread's CPU time at both ends, which costs two system calls.
#define WEFT_ZONE_WITH_CPU_TIME(name) WEFT_TIMED_SCOPE_("" name)

// An end closes the thread's innermost zone.
#define WEFT_BEGIN(name) WEFT_BEGIN_IN("", name)
#define WEFT_BEGIN_IN(category, name) WEFT_AT_SITE_(category, name, weft_zone_begin(&weft_site_))
#define WEFT_END() WEFT_CALL_(weft_zone_end())

// These describe the thread's innermost zone.
#define WEFT_NAME(text) WEFT_CALL_(weft_zone_name(text))
#define WEFT_INTEGER(key, value) WEFT_CALL_(weft_zone_integer(key, value))
#define WEFT_REAL(key, value) WEFT_CALL_(weft_zone_real(key, value))
#define WEFT_BOOLEAN(key, value) WEFT_CALL_(weft_zone_boolean(key, value))
#define WEFT_TEXT(key, value) WEFT_CALL_(weft_zone_text(key, value))
#define WEFT_CACHE(is_hit) WEFT_CALL_(weft_zone_cache(is_hit))
// The zone's CPU time is that between its first such call and its last.
#define WEFT_CPU_TIME() WEFT_CALL_(weft_zone_cpu_time())

// Other events.

// Work that was timed with weft_now. It goes on the named track, or with NULL on the thread's.
#define WEFT_SPAN(track, name, start_ns, end_ns)                                                   \
    WEFT_CALL_(weft_span(track, name, start_ns, end_ns))
#define WEFT_MARK(name) WEFT_CALL_(weft_mark(name))
#define WEFT_MESSAGE(...) WEFT_CALL_(weft_message(__VA_ARGS__)) // as printf
// A counter adds up, in all and for each frame. A gauge keeps its value until it is set again.
#define WEFT_COUNT(name, amount) WEFT_CALL_(weft_count(name, amount))
#define WEFT_GAUGE(name, value) WEFT_CALL_(weft_gauge(name, value))
// Arrows between the zones in which one name and id occur.
#define WEFT_FLOW_BEGIN(name, id) WEFT_CALL_(weft_flow(WEFT_FLOW_BEGINS, name, id))
#define WEFT_FLOW_STEP(name, id) WEFT_CALL_(weft_flow(WEFT_FLOW_CONTINUES, name, id))
#define WEFT_FLOW_END(name, id) WEFT_CALL_(weft_flow(WEFT_FLOW_ENDS, name, id))

// Frames. A process runs one at a time, so a begin also ends the frame before.

#define WEFT_FRAME_BEGIN(number) WEFT_CALL_(weft_frame_begin(number))
#define WEFT_FRAME_END() WEFT_CALL_(weft_frame_end())
// Why the current frame runs, or between frames, the next.
#define WEFT_FRAME_CAUSE(cause) WEFT_CALL_(weft_frame_cause(cause))
// Whether the latest frame drew anything new.
#define WEFT_FRAME_CHANGED(has_changed) WEFT_CALL_(weft_frame_changed(has_changed))
// That frame was just handed to the display. Either duration may be WEFT_UNKNOWN.
#define WEFT_PRESENT(number, render_ns, wait_ns)                                                   \
    WEFT_CALL_(weft_present(number, render_ns, wait_ns))
// What the event loop does between frames.
#define WEFT_INPUT(kind) WEFT_CALL_(weft_loop(WEFT_LOOP_INPUT, kind))
#define WEFT_SLEEP() WEFT_CALL_(weft_loop(WEFT_LOOP_SLEEP, ""))
#define WEFT_WAKE(reason) WEFT_CALL_(weft_loop(WEFT_LOOP_WAKE, reason))

// Memory. A device is a name such as "CPU" or "GPU 0". An address is a pointer or an integer.

#define WEFT_ALLOCATE(device, category, address, bytes)                                            \
    WEFT_CALL_(weft_allocate(device, category, WEFT_ADDRESS_(address), bytes))
#define WEFT_FREE(device, address) WEFT_CALL_(weft_free(device, WEFT_ADDRESS_(address)))
// What the system or a driver reports, in bytes. Any figure may be WEFT_UNKNOWN.
#define WEFT_PHYSICAL_MEMORY(device, used, free, reserved, capacity)                               \
    WEFT_CALL_(weft_physical_memory(device, used, free, reserved, capacity))

// Models. A tensor is a pointer to a struct weft_tensor.

// A zone that lasts to the end of its scope, and the tensors that it takes and gives.
#define WEFT_OPERATION(name) WEFT_SCOPE_(WEFT_SITE_OPERATION, "", "" name)
#define WEFT_READS(tensor) WEFT_CALL_(weft_use_tensor(WEFT_TENSOR_READ, tensor))
#define WEFT_WRITES(tensor) WEFT_CALL_(weft_use_tensor(WEFT_TENSOR_WRITTEN, tensor))
#define WEFT_TENSOR(tensor) WEFT_CALL_(weft_use_tensor(WEFT_TENSOR_SEEN, tensor))
#define WEFT_SCALAR(name, value) WEFT_CALL_(weft_scalar(name, value))
#define WEFT_STATISTICS(tensor, non_finite, mean, rms, abs_max)                                    \
    WEFT_CALL_(weft_statistics(tensor, non_finite, mean, rms, abs_max))
// The norm tells the state: present, zero or non-finite.
#define WEFT_GRADIENT(parameter, norm) WEFT_CALL_(weft_gradient(parameter, norm))
#define WEFT_MISSING_GRADIENT(parameter) WEFT_CALL_(weft_missing_gradient(parameter))

// GPU zones, for any API. <weft/vulkan.h> and <weft/opencl.h> make these calls for theirs.
// A context comes from weft_gpu_context. A query's number may be used again after its result.

#define WEFT_GPU_BEGIN(context, query, name)                                                       \
    WEFT_AT_SITE_("", name, weft_gpu_begin(context, query, &weft_site_))
#define WEFT_GPU_END(context, query) WEFT_CALL_(weft_gpu_end(context, query))
#define WEFT_GPU_RESULT(context, query, ticks) WEFT_CALL_(weft_gpu_result(context, query, ticks))
// The device's counter read `ticks` when weft_now gave `time_ns`.
#define WEFT_GPU_CALIBRATE(context, ticks, time_ns)                                                \
    WEFT_CALL_(weft_gpu_calibrate(context, ticks, time_ns))
// A figure about the zone of that query, or with WEFT_NO_QUERY about the context.
#define WEFT_GPU_ANNOTATE(context, query, name, value)                                             \
    WEFT_CALL_(weft_gpu_annotate(context, query, name, value))

// Counts events that the program itself had to give up.
#define WEFT_DROPPED(events) WEFT_CALL_(weft_dropped(events))

// Recording. Each function that returns an int gives 0 or an errno value.

WEFT_BEGIN_DECLARATIONS_

// Records to the file until weft_stop or the program's exit. If WEFT_OUTPUT has already started a
// recording, as under `weft record`, that one goes on. At the first event, an earlier file at the
// path is renamed to end in ".old".
WEFT_API_ int weft_start(const char *path);

// The same, but keeps only a ring of about that many bytes.
WEFT_API_ int weft_start_flight(const char *path, size_t ring_bytes, enum weft_when_full when_full);

// Fails if any of the recording could not be written.
WEFT_API_ int weft_stop(void);

// Saves what a flight recorder holds now as a file of its own.
WEFT_API_ int weft_snapshot(const char *path);

// The monotonic clock, in nanoseconds.
WEFT_API_ int64_t weft_now(void);

// Declarations. They may come before a recording starts, and hold for every later one.

WEFT_API_ void weft_name_thread(const char *name);

// A line of the run's identity, such as its commit or its batch size.
WEFT_API_ void weft_describe(const char *key, const char *value);

WEFT_API_ void weft_set_frame_budget(int64_t budget_ns);

// Has a flight recorder save the next `count` frames that exceed the budget, as run.frame-N.weft.
WEFT_API_ void weft_snapshot_slow_frames(unsigned count);

// Says that nothing of these kinds goes unrecorded: a sum of enum weft_evidence.
WEFT_API_ void weft_promise(unsigned evidence);

// A group of parameters, of which `least` should have a gradient; and one of its members.
WEFT_API_ void weft_gradient_family(const char *family, enum weft_expectation expectation,
                                    unsigned least);
WEFT_API_ void weft_expect_gradient(const char *family, const char *parameter);

// A queue whose counter has `valid_bits` bits and ticks every `period_ns`. It read `ticks` at
// `time_ns`, which may be WEFT_UNKNOWN.
WEFT_API_ uint32_t weft_gpu_context(const char *name, const char *api, double period_ns,
                                    unsigned valid_bits, uint64_t ticks, int64_t time_ns);

WEFT_END_DECLARATIONS_

#ifdef WEFT_DISABLE
#define weft_start(...) WEFT_SKIP_(weft_start(__VA_ARGS__))
#define weft_start_flight(...) WEFT_SKIP_(weft_start_flight(__VA_ARGS__))
#define weft_stop(...) WEFT_SKIP_(weft_stop(__VA_ARGS__))
#define weft_snapshot(...) WEFT_SKIP_(weft_snapshot(__VA_ARGS__))
#define weft_now(...) WEFT_SKIP_(weft_now(__VA_ARGS__))
#define weft_name_thread(...) WEFT_CALL_(weft_name_thread(__VA_ARGS__))
#define weft_describe(...) WEFT_CALL_(weft_describe(__VA_ARGS__))
#define weft_set_frame_budget(...) WEFT_CALL_(weft_set_frame_budget(__VA_ARGS__))
#define weft_snapshot_slow_frames(...) WEFT_CALL_(weft_snapshot_slow_frames(__VA_ARGS__))
#define weft_promise(...) WEFT_CALL_(weft_promise(__VA_ARGS__))
#define weft_gradient_family(...) WEFT_CALL_(weft_gradient_family(__VA_ARGS__))
#define weft_expect_gradient(...) WEFT_CALL_(weft_expect_gradient(__VA_ARGS__))
#define weft_gpu_context(...) WEFT_SKIP_(weft_gpu_context(__VA_ARGS__))
#endif

#endif
