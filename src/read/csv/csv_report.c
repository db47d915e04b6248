// The CSV reports of GPU profilers, told apart by their headers.
#include "read/csv/reports.h"
#include "read/gpu/importer.h"
#include "read/refusal.h"
#include "read/texts.h"

// A header that has these two columns.
#define NAMING(...)                                                                                \
    (&(const struct csv_schema){                                                                   \
        .columns = (const char *const[]){__VA_ARGS__}, .count = 2, .required_count = 2})

#define OTHER_ROCPROF                                                                              \
    .refusal = "is one of rocprofv3's CSV files, of which weft reads only *_kernel_trace.csv; "    \
               "for calls and copies too, record with `--output-format rocpd`."
#define FIRST_ROCPROF .refusal = "is a CSV file of rocprof 1" INSTEAD_OF_FIRST_ROCPROF
#define SECOND_ROCPROF                                                                             \
    .refusal = "is a CSV file of rocprofv2, which weft does not read; record with `rocprofv3 "     \
               "--runtime-trace --output-format rocpd`."
#define INCOMPLETE_ROCPROF                                                                         \
    .is_lost = true, .refusal = "is a kernel trace that lacks one of the columns Kernel_Name, "    \
                                "Agent_Id, Start_Timestamp and End_Timestamp."
#define OTHER_NSIGHT .refusal = NSIGHT_OTHER_REPORT
#define RESCALED_NSIGHT                                                                            \
    .is_lost = true, .refusal = "is a report of `nsys stats` whose times are not in nanoseconds; " \
                                "write it again without --timeunit."
#define INCOMPLETE_NSIGHT                                                                          \
    .is_lost = true, .refusal = "is a report of `nsys stats` that lacks its column of names, "     \
                                "starts, durations or total times."

#define IN_OTHER_UNITS(name) name " us|" name " \xCE\xBCs|" name " ms|" name " s|" name " sec"

// The first that matches is used. Counters have the columns of a kernel trace, and repeat each
// kernel.
static const struct report {
    const struct csv_schema *schema;
    bool (*read)(const struct reading *reading, char delimiter, const struct csv_schema *schema);
    const char *refusal; // of a report that is not read
    bool is_lost;        // it was meant to be read, so that in a folder it counts as a loss
} reports[] = {
    {NAMING("Kernel_Name", "Counter_Name"), OTHER_ROCPROF},
    {NAMING("Index", "gpu-id"), FIRST_ROCPROF},
    {NAMING("KernelName", "BeginNs"), FIRST_ROCPROF},
    {NAMING("Dispatch_ID", "GPU_ID"), SECOND_ROCPROF},
    {&rocprof_kernel_trace, rocprof_csv_read},
    {NAMING("Kind", "Kernel_Name"), INCOMPLETE_ROCPROF},
    {NAMING("Kind", "Grid_Size_X"), INCOMPLETE_ROCPROF},
    {NAMING("Correlation_Id", "Start_Timestamp"), OTHER_ROCPROF},
    {NAMING("TotalDurationNs", "MinNs"), OTHER_ROCPROF},
    {NAMING("Calls", "TotalDurationNs"), FIRST_ROCPROF},
    {NAMING("Agent_Type", "Cu_Count"), OTHER_ROCPROF},
    {NAMING("Total Time (ns)", "Style|Kern Name|NVTX Range|Category|GridXYZ|Source"), OTHER_NSIGHT},
    {NAMING("Total (MB)|Total Proj Time (ns)|API Start (ns)", "Operation|Range|Kernel Name"),
     OTHER_NSIGHT},
    {&nsight_ranges, nsight_csv_read},
    {NAMING("Start (ns)", "Result|RangeStack"), OTHER_NSIGHT},
    {&nsight_gpu_trace, nsight_csv_read},
    {&nsight_totals, nsight_csv_read},
    {NAMING("Name|Operation", IN_OTHER_UNITS("Total Time")), RESCALED_NSIGHT},
    {NAMING("CorrId|NumGPUOps", IN_OTHER_UNITS("Start") "|" IN_OTHER_UNITS("Orig Start")),
     RESCALED_NSIGHT},
    {NAMING("CorrId|NumGPUOps", "Strm|RangeId"), INCOMPLETE_NSIGHT},
    {NAMING("Med (ns)", "StdDev (ns)"), INCOMPLETE_NSIGHT},
};

static const struct report *find_report(struct text head, char *delimiter) {
    for (size_t index = 0; index < COUNT_OF(reports) && !starts_as_json(head); index++) {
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
    if (report->read) {
        return report->read(reading, delimiter, report->schema);
    }
    return report->is_lost ? gpu_refuse(reading, report->refusal)
                           : error_set(reading->refusal, "%s", report->refusal);
}

const struct format csv_format = {
    .recognises = recognises,
    .read = read_file,
    .common_ending = ".csv",
};
