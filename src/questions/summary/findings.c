// The order of the findings. Each is made in the folder of the question that it is about.
#include "questions/check/ranges.h"
#include "questions/frames/result.h"
#include "questions/gpu/gpu.h"
#include "questions/memory/rows.h"
#include "questions/summary/summary.h"
#include "questions/top/top.h"
#include "questions/values/values.h"
#include "questions/waits/waits.h"
#include "questions/waves/result.h"

// The most pressing comes first, and those that find no room are not run.
static diagnosis *const diagnoses[] = {
    find_damage,           find_bad_frames,    find_unhealthy_values,
    find_unmatched_ranges, find_idle_device,   find_exposed_communication,
    find_host_waits,       find_slow_step,     find_hot_spots,
    find_outlier,          find_largest_total, find_memory_peak,
    find_wave_limits,
};

finding_array summary_diagnose(struct finding_writer writer) {
    for (size_t index = 0; index < COUNT_OF(diagnoses) && !findings_are_full(&writer); index++) {
        diagnoses[index](&writer);
    }
    writer.findings.count = (size_t)smaller((int64_t)writer.findings.count, MOST_FINDINGS);
    return writer.findings;
}
