#include "questions/common/histogram.h"

#include <math.h>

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
