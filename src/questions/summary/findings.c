// The order of the findings. Each is made in the folder of the question that it is about.
#include "base/sort.h"
#include "questions/check/ranges.h"
#include "questions/diagnoses/diagnoses.h"
#include "questions/frames/result.h"
#include "questions/gpu/gpu.h"
#include "questions/memory/rows.h"
#include "questions/summary/summary.h"
#include "questions/top/top.h"
#include "questions/values/values.h"
#include "questions/waits/waits.h"
#include "questions/waves/result.h"

// What fits on a usual screen beside the tables. The first findings are shown however long.
#define MOST_FINDINGS 5
#define MOST_LINES 18
#define LINE_WIDTH 96
#define ALWAYS_SHOWN 2

// These look for time that no cause explains. Of equal urgency, they keep this order.
static diagnosis *const symptoms[] = {
    find_damage, find_bad_frames,  find_unhealthy_values, find_unmatched_ranges,
    find_stall,  find_idle_device, find_slow_step,        find_wave_limits,
};

// These only read out a table, which is of little use beside a cause.
static diagnosis *const remarks[] = {
    find_device_hot_spot, find_host_waits,    find_host_hot_spot,
    find_outlier,         find_largest_total, find_memory_peak,
};

ORDER_BY(is_more_pressing, finding, RISING(urgency) FALLING(saving_ns))

// Time on the side that waits for the other costs the run nothing.
// Outside a loop, the host's start-up may matter even so.
static bool is_beside_the_point(const struct finding *remark, enum bound bound, bool is_loop) {
    return (remark->side == SIDE_DEVICE && bound == BOUND_HOST) ||
           (remark->side == SIDE_HOST && is_loop &&
            (bound == BOUND_DEVICE || bound == BOUND_COMMUNICATION));
}

static size_t count_lines(size_t length) {
    return (length + LINE_WIDTH - 1) / LINE_WIDTH;
}

static void mark_minor(finding_array *findings) {
    size_t count = 0, lines = 0;
    ARRAY_EACH (struct finding, finding, *findings) {
        size_t place = finding->advice.bytes ? finding->where.length : 0;
        lines += count_lines(finding->message.length + place) +
                 count_lines(finding->advice.length) + (finding->saving_ns != UNKNOWN) + 1;
        count++;
        finding->is_minor = finding->urgency == URGENCY_MINOR || count > MOST_FINDINGS ||
                            (count > ALWAYS_SHOWN && lines > MOST_LINES);
    }
}

finding_array summary_diagnose(struct finding_writer writer, enum bound bound) {
    for (diagnosis *const *cause = causes; *cause; cause++) {
        (*cause)(&writer);
    }
    bool has_cause = findings_best_gain_share(&writer) > 0;
    for (size_t index = 0; index < COUNT_OF(symptoms); index++) {
        symptoms[index](&writer);
    }
    bool is_loop = writer.steps->count > 0 && writer.devices->devices.count > 0;
    for (size_t index = 0; index < COUNT_OF(remarks); index++) {
        size_t earlier_count = writer.findings.count;
        remarks[index](&writer);
        for (size_t added = earlier_count; added < writer.findings.count; added++) {
            struct finding *remark = &writer.findings.items[added];
            // Waiting is about both sides.
            if (has_cause || (remarks[index] != find_host_waits &&
                              is_beside_the_point(remark, bound, is_loop))) {
                remark->urgency = URGENCY_MINOR;
            }
        }
    }
    array_sort(writer.findings, is_more_pressing);
    mark_minor(&writer.findings);
    return writer.findings;
}
