// The CSV reports that weft reads: those of `nsys stats`, and the kernel trace of rocprofv3.
#pragma once

#include "io/csv.h"
#include "read/reader.h"

#define NSIGHT_OTHER_REPORT                                                                        \
    "is a report of `nsys stats` that weft does not read. It reads cuda_gpu_trace, "               \
    "nvtx_gpu_proj_trace, cuda_gpu_kern_sum, cuda_api_sum and cuda_gpu_mem_time_sum, or "          \
    "everything from `nsys export --type sqlite`."

// nvtx_gpu_proj_trace; cuda_gpu_trace; and the sums of kernels, calls and transfers.
extern const struct csv_schema nsight_ranges, nsight_gpu_trace, nsight_totals;

bool nsight_csv_read(const struct reading *reading, char delimiter,
                     const struct csv_schema *schema);

extern const struct csv_schema rocprof_kernel_trace;

bool rocprof_csv_read(const struct reading *reading, char delimiter,
                      const struct csv_schema *schema);
