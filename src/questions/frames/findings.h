// Findings about an interactive program's frames.
#pragma once

#include "questions/common/findings.h"

diagnosis find_bad_frames;
