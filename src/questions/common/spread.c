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
