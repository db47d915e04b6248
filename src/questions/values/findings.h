// Findings about a model's values, and the totals that a profiler reported.
#pragma once

#include "questions/common/findings.h"

diagnosis find_unhealthy_values, find_largest_total;
