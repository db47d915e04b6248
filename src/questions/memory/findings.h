// The finding of how much memory was in use.
#pragma once

#include "questions/common/findings.h"

diagnosis find_memory_peak;
