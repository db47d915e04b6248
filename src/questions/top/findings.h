// Findings about the spans and steps that took longest.
#pragma once

#include "questions/common/findings.h"

diagnosis find_slow_step, find_hot_spots, find_outlier;
