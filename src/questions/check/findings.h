// Findings about how far a trace can be trusted.
#pragma once

#include "questions/common/findings.h"

diagnosis find_damage, find_unmatched_ranges;
