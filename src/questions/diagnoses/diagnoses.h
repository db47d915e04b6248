// Causes of slowness. Each is one file here: a test on the model's traits, and its sentences.
// docs/diagnoses.md gives each one's test and estimate.
#pragma once

#include "questions/common/findings.h"

// DO(x) stands for the function `diagnose_x`.
// clang-format off
#define EACH_MEMORY_CAUSE(DO) DO(out_of_memory) DO(fragmentation) DO(memory_growth)

#define EACH_CAUSE(DO) \
    /* On the host */ \
    DO(data_loading) DO(recompilation) DO(garbage_collection) DO(pageable_copy) \
    DO(allocator_churn) DO(host_sync) DO(host_work) DO(launch_bound) \
    /* On the device */ \
    DO(no_tensor_cores) DO(misaligned_shapes) DO(layout_conversion) \
    DO(unfused_attention) DO(unfused_elementwise) DO(unfused_optimizer) \
    /* Among ranks */ \
    DO(straggler) DO(pipeline_bubble) DO(exposed_communication) \
    /* In memory */ \
    EACH_MEMORY_CAUSE(DO) \
    /* In a build */ \
    DO(serial_build) DO(costly_header) DO(costly_template)
// clang-format on

#define DECLARE_CAUSE(name) diagnosis diagnose_##name;
EACH_CAUSE(DECLARE_CAUSE)

// Both end with NULL. Those in memory need only a writer's trace, selection, arguments and
// coverage.
extern diagnosis *const causes[], *const memory_causes[];
