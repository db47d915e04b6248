// Findings about the time that a device loses.
#pragma once

#include "questions/common/findings.h"

diagnosis find_idle_device, find_exposed_communication;
