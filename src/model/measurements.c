#include "model/measurements.h"

const char *const gradient_state_names[] = {"present", "missing", "zero", "non_finite"};
const char *const gradient_expectation_names[] = {"active", "inactive", "data_conditional"};

enum family_verdict family_judge(const struct gradient_family *family,
                                 const int64_t counts[GRADIENT_STATE_COUNT], bool is_whole) {
    int64_t present = counts[GRADIENT_PRESENT];
    if (counts[GRADIENT_NON_FINITE] > 0) {
        return FAMILY_NON_FINITE;
    }
    if (family->expectation == EXPECT_INACTIVE) {
        return present + counts[GRADIENT_ZERO] > 0 ? FAMILY_LEAKS : FAMILY_AS_EXPECTED;
    }
    bool is_excused = !is_whole || (family->expectation == EXPECT_DATA_CONDITIONAL && present == 0);
    return present < family->min_present && !is_excused ? FAMILY_BELOW_MINIMUM : FAMILY_AS_EXPECTED;
}
