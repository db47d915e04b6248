// Findings about what bounds a kernel.
#pragma once

#include "questions/common/findings.h"

diagnosis find_wave_limits;
