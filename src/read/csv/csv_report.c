// The CSV reports of GPU profilers, told apart by their headers.
#include "read/csv/nsight.h"
#include "read/csv/rocprof.h"
#include "read/gpu/importer.h"
#include "read/refusal.h"

// A header that has these two columns.
#define NAMING(...)                                                                                \
    (&(const struct csv_schema){                                                                   \
        .columns = (const char *const[]){__VA_ARGS__}, .count = 2, .required_count = 2})

static bool refuse_rocprof(const struct reading *reading, char delimiter) {
    (void)delimiter;
    return error_set(
        reading->refusal,
        "is one of rocprofv3's CSV files, of which weft reads only *_kernel_trace.csv; "
        "for calls and copies too, record with `--output-format rocpd`.");
}

static bool refuse_first_rocprof(const struct reading *reading, char delimiter) {
    (void)delimiter;
    return error_set(reading->refusal, "is a CSV file of rocprof 1" INSTEAD_OF_FIRST_ROCPROF);
}

static bool refuse_second_rocprof(const struct reading *reading, char delimiter) {
    (void)delimiter;
    return error_set(reading->refusal, "is a CSV file of rocprofv2, which weft does not read; "
                                       "record with `rocprofv3 --runtime-trace --output-format "
                                       "rocpd`.");
}

static bool refuse_incomplete(const struct reading *reading, char delimiter) {
    (void)delimiter;
    gpu_refuse(reading, "is a kernel trace that lacks one of the columns Kernel_Name, Agent_Id, "
                        "Start_Timestamp and End_Timestamp.");
    return false;
}

static bool refuse_nsight(const struct reading *reading, char delimiter) {
    (void)delimiter;
    return error_set(reading->refusal, NSIGHT_OTHER_REPORT);
}

static bool refuse_nsight_unit(const struct reading *reading, char delimiter) {
    (void)delimiter;
    gpu_refuse(reading, "is a report of `nsys stats` whose times are not in nanoseconds; write it "
                        "again without --timeunit.");
    return false;
}

static bool refuse_nsight_incomplete(const struct reading *reading, char delimiter) {
    (void)delimiter;
    gpu_refuse(reading, "is a report of `nsys stats` that lacks its column of names, starts, "
                        "durations or total times.");
    return false;
}

#define IN_OTHER_UNITS(name) name " us|" name " \xCE\xBCs|" name " ms|" name " s|" name " sec"

// The first that matches is used. Counters have the columns of a kernel trace, and repeat each
// kernel.
static const struct report {
    const struct csv_schema *schema;
    bool (*read)(const struct reading *reading, char delimiter);
} reports[] = {
    {NAMING("Kernel_Name", "Counter_Name"), refuse_rocprof},
    {NAMING("Index", "gpu-id"), refuse_first_rocprof},
    {NAMING("KernelName", "BeginNs"), refuse_first_rocprof},
    {NAMING("Dispatch_ID", "GPU_ID"), refuse_second_rocprof},
    {&rocprof_kernel_trace, rocprof_read_kernel_trace},
    {NAMING("Kind", "Kernel_Name"), refuse_incomplete},
    {NAMING("Kind", "Grid_Size_X"), refuse_incomplete},
    {NAMING("Correlation_Id", "Start_Timestamp"), refuse_rocprof},
    {NAMING("TotalDurationNs", "MinNs"), refuse_rocprof},
    {NAMING("Calls", "TotalDurationNs"), refuse_first_rocprof},
    {NAMING("Agent_Type", "Cu_Count"), refuse_rocprof},
    {NAMING("Total Time (ns)", "Style|Kern Name|NVTX Range|Category|GridXYZ|Source"),
     refuse_nsight},
    {NAMING("Total (MB)|Total Proj Time (ns)|API Start (ns)", "Operation|Range|Kernel Name"),
     refuse_nsight},
    {&nsight_ranges, nsight_csv_read_ranges},
    {NAMING("Start (ns)", "Result|RangeStack"), refuse_nsight},
    {&nsight_gpu_trace, nsight_csv_read_gpu_trace},
    {&nsight_totals, nsight_csv_read_totals},
    {NAMING("Name|Operation", IN_OTHER_UNITS("Total Time")), refuse_nsight_unit},
    {NAMING("CorrId|NumGPUOps", IN_OTHER_UNITS("Start") "|" IN_OTHER_UNITS("Orig Start")),
     refuse_nsight_unit},
    {NAMING("CorrId|NumGPUOps", "Strm|RangeId"), refuse_nsight_incomplete},
    {NAMING("Med (ns)", "StdDev (ns)"), refuse_nsight_incomplete},
};

static const struct report *find_report(struct text head, char *delimiter) {
    struct text start = text_trim(head);
    if (text_starts_with(start, TEXT("{")) || text_starts_with(start, TEXT("["))) {
        return NULL;
    }
    for (size_t index = 0; index < COUNT_OF(reports); index++) {
        *delimiter = csv_find_delimiter(head, *reports[index].schema);
        if (*delimiter) {
            return &reports[index];
        }
    }
    return NULL;
}

static bool recognises(struct text head) {
    char delimiter;
    return find_report(head, &delimiter) != NULL;
}

static bool read_file(const struct reading *reading) {
    char delimiter;
    const struct report *report = find_report(reading->head, &delimiter);
    return report && report->read(reading, delimiter);
}

const struct format csv_format = {
    .recognises = recognises,
    .read = read_file,
    .common_ending = ".csv",
};
