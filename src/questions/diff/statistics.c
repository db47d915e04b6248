#include "questions/diff/statistics.h"

#include "base/array.h"
#include "base/numbers.h"
#include "base/parallel.h"
#include "base/sort.h"

enum {
    MOST_DEALS = 4000, // seven runs a side have 3,432, so all of theirs are tried
    MOST_DOUBLINGS = 20,
    BISECTIONS = 16,
};

#define SEED UINT64_C(0x7765667464696666)
#define TIE_MARGIN (1 + 1e-6) // statistics that differ only by rounding are equal

struct permutation_test {
    struct design design;
    size_t size; // samples in a row
    struct shift *shifts;
    index_array deals; // for each, the samples that it calls "before"; the real one is first
    size_t deal_count;
    bool is_aligned;
    double *scratch; // two rows for each worker
    double *largest; // for each worker, the largest squared statistic of each deal
    double critical; // squared
};

ORDER_IF(is_less, double, *left < *right)

static void copy_sorted(double *sorted, const double *values, size_t count) {
    memcpy(sorted, values, count * sizeof *values);
    sort_stable(sorted, count, sizeof *sorted, is_less);
}

double median_of(const double *values, size_t count) {
    double *sorted = memory_allocate(count, sizeof *sorted);
    copy_sorted(sorted, values, count);
    double median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    memory_free(sorted);
    return median;
}

static bool has_few_deals(const struct permutation_test *test) {
    double count = 1;
    for (size_t taken = 1; taken <= test->design.before_count; taken++) {
        count *= (double)(test->design.after_count + taken) / (double)taken;
    }
    return count <= MOST_DEALS;
}

// The next combination in lexical order. Returns false after the last.
static bool advance_deal(const struct permutation_test *test, uint32_t *order) {
    size_t place = test->design.before_count;
    while (place > 0 && order[place - 1] == test->design.after_count + place - 1) {
        place--;
    }
    if (place == 0) {
        return false;
    }
    for (order[place - 1]++; place < test->design.before_count; place++) {
        order[place] = order[place - 1] + 1;
    }
    return true;
}

static bool shuffle_deal(const struct permutation_test *test, uint32_t *order, uint64_t *state) {
    for (size_t place = 0; place < test->design.before_count; place++) {
        *state = *state * UINT64_C(6364136223846793005) + 1;
        size_t other = place + (size_t)((*state >> 32) * (test->size - place) >> 32);
        uint32_t displaced = order[place];
        order[place] = order[other];
        order[other] = displaced;
    }
    return test->deal_count < MOST_DEALS;
}

static void list_deals(struct permutation_test *test) {
    uint32_t *order = memory_allocate(test->size, sizeof *order);
    for (uint32_t sample = 0; sample < test->size; sample++) {
        order[sample] = sample;
    }
    bool lists_all = has_few_deals(test);
    uint64_t state = SEED;
    do {
        array_append(test->deals, order, test->design.before_count);
        test->deal_count++;
    } while (lists_all ? advance_deal(test, order) : shuffle_deal(test, order, &state));
}

// Takes the shift from the samples after, winsorises, and scales so that the sum is 0 and the sum
// of squares 1. Returns false if all are then equal. `row` has room for two.
static bool prepare_row(const struct permutation_test *test, const double *samples, double shift,
                        double *row) {
    size_t size = test->size;
    for (size_t index = 0; index < size; index++) {
        row[index] = samples[index] - (index < test->design.before_count ? 0 : shift);
    }
    double *sorted = row + size;
    copy_sorted(sorted, row, size);
    int64_t fewer = smaller((int64_t)test->design.before_count, (int64_t)test->design.after_count);
    size_t clipped = (size_t)smaller((int64_t)size * 15 / 100, fewer / 3);
    double least = sorted[clipped];
    double most = sorted[size - 1 - clipped];
    double sum = 0;
    for (size_t index = 0; index < size; index++) {
        row[index] = fmin(fmax(row[index], least), most) - least;
        sum += row[index];
    }
    double squares = 0;
    for (size_t index = 0; index < size; index++) {
        row[index] -= sum / (double)size;
        squares += row[index] * row[index];
    }
    for (size_t index = 0; index < size && squares > 0; index++) {
        row[index] /= sqrt(squares);
    }
    return squares > 0;
}

// Welch's t, squared. The floor under its variance serves rows with no noise at all.
static inline double statistic_of(const struct permutation_test *test, const double *row,
                                  size_t deal) {
    const uint32_t *members = test->deals.items + deal * test->design.before_count;
    double sum = 0;
    double squares = 0;
    for (size_t place = 0; place < test->design.before_count; place++) {
        sum += row[members[place]];
        squares += row[members[place]] * row[members[place]];
    }
    double before = (double)test->design.before_count;
    double after = (double)test->design.after_count;
    double variance = (squares - sum * sum * (1 / before)) * (1 / (before * (before - 1))) +
                      (1 - squares - sum * sum * (1 / after)) * (1 / (after * (after - 1)));
    double difference = sum * (1 / before + 1 / after);
    return difference * difference / (variance + 1e-9);
}

static double estimate_of(const struct permutation_test *test, const struct shift *shift) {
    return median_of(shift->samples + test->design.before_count, test->design.after_count) -
           median_of(shift->samples, test->design.before_count);
}

static void deal_row(void *context, size_t index, unsigned worker) {
    const struct permutation_test test = *(const struct permutation_test *)context;
    const struct shift *shift = &test.shifts[index];
    double *row = test.scratch + 2 * test.size * worker;
    double *largest = test.largest + test.deal_count * worker;
    if (prepare_row(&test, shift->samples, test.is_aligned ? estimate_of(&test, shift) : 0, row)) {
        for (size_t deal = 0; deal < test.deal_count; deal++) {
            double statistic = statistic_of(&test, row, deal);
            largest[deal] = statistic > largest[deal] ? statistic : largest[deal];
        }
    }
}

// What the largest statistic exceeds in no more than `risk` of the deals.
static double find_critical(struct permutation_test *test, size_t count, double risk) {
    double *largest = memory_allocate(test->deal_count * test->design.jobs, sizeof *largest);
    test->largest = largest;
    parallel_for(test->design.jobs, count, deal_row, test);
    for (size_t index = test->deal_count; index < test->deal_count * test->design.jobs; index++) {
        largest[index % test->deal_count] = fmax(largest[index % test->deal_count], largest[index]);
    }
    sort_stable(largest, test->deal_count, sizeof *largest, is_less);
    return largest[test->deal_count - 1 - (size_t)(risk * (double)test->deal_count)];
}

static bool rejects(const struct permutation_test *test, const double *samples, double shift,
                    double *row) {
    return prepare_row(test, samples, shift, row) &&
           statistic_of(test, row, 0) > test->critical * TIE_MARGIN;
}

// Goes out from `inside` in growing strides until the test rejects, and closes in on that place.
static double find_bound(const struct permutation_test *test, const double *samples, double inside,
                         double stride, double *row) {
    for (int doublings = 0; !rejects(test, samples, inside + stride, row); doublings++) {
        if (doublings == MOST_DOUBLINGS) {
            return copysign((double)INFINITY, stride);
        }
        inside += stride;
        stride *= 2;
    }
    for (int bisections = 0; bisections < BISECTIONS; bisections++) {
        stride /= 2;
        inside += rejects(test, samples, inside + stride, row) ? 0 : stride;
    }
    return inside;
}

static void bound_row(void *context, size_t index, unsigned worker) {
    const struct permutation_test *test = context;
    struct shift *shift = &test->shifts[index];
    double *row = test->scratch + 2 * test->size * worker;
    double estimate = estimate_of(test, shift);
    copy_sorted(row, shift->samples, test->size);
    double stride = (row[test->size - 1] - row[0]) / 64;
    shift->low = stride > 0 ? find_bound(test, shift->samples, estimate, -stride, row) : 0;
    shift->high = stride > 0 ? find_bound(test, shift->samples, estimate, stride, row) : 0;
    if (!rejects(test, shift->samples, 0, row)) { // the statistic need not rise steadily
        shift->low = fmin(shift->low, 0);
        shift->high = fmax(shift->high, 0);
    }
}

void shifts_estimate(struct shift *shifts, size_t count, struct design design, double risk) {
    struct permutation_test test = {
        .design = design, .size = design.before_count + design.after_count, .shifts = shifts};
    test.scratch = memory_allocate(2 * test.size * design.jobs, sizeof *test.scratch);
    list_deals(&test);
    double exact = find_critical(&test, count, risk);
    // Rows that did change move together from deal to deal, and so count as fewer than they are.
    // Dealing them again with their changes taken out keeps their intervals wide enough too.
    test.is_aligned = true;
    test.critical = fmax(exact, find_critical(&test, count, risk));
    parallel_for(design.jobs, count, bound_row, &test);
}
