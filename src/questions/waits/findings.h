// The finding that the host spent its time waiting for a device.
#pragma once

#include "questions/common/findings.h"

diagnosis find_host_waits;
