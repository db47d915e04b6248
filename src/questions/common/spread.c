#include "questions/common/spread.h"

#include "base/numbers.h"
#include "base/sort.h"

static int64_t percentile(const int64_t *sorted, size_t count, size_t percent) {
    return sorted[(percent * count + 99) / 100 - 1];
}

struct spread spread_measure(int64_t *durations_ns, size_t count) {
    if (count == 0) {
        return (struct spread){.mean_ns = UNKNOWN,
                               .min_ns = UNKNOWN,
                               .p50_ns = UNKNOWN,
                               .p90_ns = UNKNOWN,
                               .p99_ns = UNKNOWN,
                               .max_ns = UNKNOWN};
    }
    sort_integers(durations_ns, count);
    __extension__ unsigned __int128 sum = 0;
    for (size_t index = 0; index < count; index++) {
        sum += (uint64_t)durations_ns[index];
    }
    return (struct spread){
        .mean_ns = (int64_t)(sum / count),
        .min_ns = durations_ns[0],
        .p50_ns = percentile(durations_ns, count, 50),
        .p90_ns = percentile(durations_ns, count, 90),
        .p99_ns = percentile(durations_ns, count, 99),
        .max_ns = durations_ns[count - 1],
    };
}

size_t histogram_fill(int64_t bins[HISTOGRAM_BINS], const int64_t *sorted_ns, size_t count) {
    if (count == 0 || sorted_ns[0] == sorted_ns[count - 1]) {
        return 0;
    }
    double lowest = log1p((double)(uint64_t)sorted_ns[0]);
    double bin_width = (log1p((double)(uint64_t)sorted_ns[count - 1]) - lowest) / HISTOGRAM_BINS;
    size_t next = 0;
    for (int bin = 1; bin <= HISTOGRAM_BINS; bin++) {
        double limit_ns = bin < HISTOGRAM_BINS ? expm1(lowest + bin * bin_width) : HUGE_VAL;
        size_t first = next;
        while (next < count && (double)(uint64_t)sorted_ns[next] < limit_ns) {
            next++;
        }
        bins[bin - 1] = (int64_t)(next - first);
    }
    return HISTOGRAM_BINS;
}
