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

#define MOST_FINDINGS 5

// Findings of equal urgency and gain keep this order.
static diagnosis *const diagnoses[] = {
    find_damage,      find_bad_frames,    find_unhealthy_values, find_unmatched_ranges,
    find_idle_device, find_host_waits,    find_slow_step,        find_hot_spots,
    find_outlier,     find_largest_total, find_memory_peak,      find_wave_limits,
};

ORDER_BY(is_more_pressing, finding, RISING(urgency) FALLING(saving_ns))

finding_array summary_diagnose(struct finding_writer writer) {
    for (diagnosis *const *cause = causes; *cause; cause++) {
        (*cause)(&writer);
    }
    for (size_t index = 0; index < COUNT_OF(diagnoses); index++) {
        diagnoses[index](&writer);
    }
    array_sort(writer.findings, is_more_pressing);
    writer.findings.count = (size_t)smaller((int64_t)writer.findings.count, MOST_FINDINGS);
    return writer.findings;
}
