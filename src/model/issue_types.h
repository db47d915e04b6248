// What can be wrong with a trace of any format: each issue's constant, and then the members of its
// struct issue_type. It is included once for the enum and once for the table, so it has no guard.
//
// docs/health.md prints it, and a test keeps the two equal. Scripts depend on the codes, so a code
// never changes. Ranks are a hundred apart, to leave room for the types that a format brings.

ISSUE(ISSUE_CORRUPT_DATA, "corrupt_data", SEVERITY_ERROR, 100, NOUN("corrupt compressed file"),
      "Compressed data is damaged, so what was read from it may be wrong.",
      "Copy or download the file again.")
ISSUE(ISSUE_SEQUENCE_REGRESSION, "sequence_regression", SEVERITY_ERROR, 200,
      "sequence number out of order", "sequence numbers out of order",
      "Events repeat or are out of order, so they may be paired wrongly.",
      "Write each recording to a file of its own, from one process.")

ISSUE(ISSUE_CAPTURE_FAILED, "capture_failed", SEVERITY_LOSS, 300, NOUN("failed run"),
      "The run says that it failed, so it covers only what came before.",
      "Its reason is in the run's identity, which weft check prints.")
ISSUE(ISSUE_EXPANSION_LIMIT, "expansion_limit", SEVERITY_LOSS, 400, "file that unpacks to too much",
      "files that unpack to too much",
      "A file unpacks to over 5,000 times its size, or to 320 MiB of mere repetition, so reading "
      "stopped there.",
      "If it really is a trace, unpack it first.")
ISSUE(ISSUE_MEMBER_LIMIT, "member_limit", SEVERITY_LOSS, 500, "archive with too many members",
      "archives with too many members",
      "An archive has over 1,000,000 members, so reading stopped there.",
      "Unpack it, and give weft the folder.")
ISSUE(ISSUE_EVENT_LIMIT, "event_limit", SEVERITY_LOSS, 600, NOUN("oversized event"),
      "An event is over 256 MiB long, or nested over 256 deep (64 in Perfetto's format), and was "
      "not read whole.",
      "Record smaller arguments.")
ISSUE(ISSUE_ROW_LIMIT, "row_limit", SEVERITY_LOSS, 700, NOUN("oversized row"),
      "A row of CSV is over 16 MiB long, so reading stopped there.",
      "Look there for a quote that is never closed.")
ISSUE(ISSUE_PART_LIMIT, "part_limit", SEVERITY_LOSS, 800, "oversized part of a thread trace",
      "oversized parts of a thread trace",
      "A file of a thread trace is over 2 GiB long, and was not read.", "Trace a shorter dispatch.")
ISSUE(ISSUE_UNREADABLE_FILE, "unreadable_file", SEVERITY_LOSS, 900, NOUN("unreadable file"),
      "A trace among several, or part of one, could not be read.",
      "Run weft on that file alone to see why.")
ISSUE(ISSUE_TRUNCATED_FILE, "truncated_file", SEVERITY_LOSS, 1000, "file cut short",
      "files cut short", "The file ends early. Whole events before the cut were kept.",
      "Let the program finish writing, or copy the file again.")
ISSUE(ISSUE_MALFORMED_EVENT, "malformed_event", SEVERITY_LOSS, 1100, NOUN("malformed event"),
      "An event could not be understood, and was skipped.",
      "Look at the file at the first offset. " FIX_THE_WRITER)
ISSUE(ISSUE_UNCLOSED_SPAN, "unclosed_span", SEVERITY_LOSS, 1200, NOUN("unclosed span"),
      "A span has no end, so it was ended at the last known time.",
      "Stop recording after the work ends, or read it as a lower bound.")
ISSUE(ISSUE_UNMATCHED_END, "unmatched_end", SEVERITY_LOSS, 1300, "end without a begin",
      "ends without a begin", "A span ends that never began, so its time is missing.",
      "Start recording earlier, or give the recorder a larger buffer.")
ISSUE(ISSUE_NEGATIVE_DURATION, "negative_duration", SEVERITY_LOSS, 1400, NOUN("negative duration"),
      "A span ends before it starts, and was dropped.",
      "The recorder probably lost its end. Record again.")
ISSUE(ISSUE_DURATION_OUT_OF_RANGE, "duration_out_of_range", SEVERITY_LOSS, 1500,
      NOUN("impossible duration"), "A span lasts over ten years, and was dropped.",
      "A counter probably wrapped. Mask ticks to its valid bits.")
ISSUE(ISSUE_TIME_OUT_OF_RANGE, "time_out_of_range", SEVERITY_LOSS, 1600, NOUN("impossible time"),
      "An event is dated before 1897 or after 2106, and was dropped.",
      "Check the unit: Trace Event JSON counts microseconds.")
ISSUE(ISSUE_ZERO_TIMESTAMP, "zero_timestamp", SEVERITY_LOSS, 1700, "span without a time",
      "spans without a time", "A span has time and duration 0, far from the rest, and was dropped.",
      "The driver had no time for it yet. Synchronise before stopping.")
ISSUE(ISSUE_DAMAGED_CHUNK, "damaged_chunk", SEVERITY_LOSS, 1800, NOUN("damaged part"),
      "A chunk of a recording or a table of a database is damaged. The rest was read.",
      "Copy the file again, or record again.")
ISSUE(ISSUE_UNFINISHED_RECORDING, "unfinished_recording", SEVERITY_LOSS, 1900,
      "recording without an end", "recordings without an end",
      "The recorder never stopped: the program crashed, was killed, or is still running.",
      "Stop the recording before the program ends, or read the figures as lower bounds.")
ISSUE(ISSUE_MISSING_START, "missing_start", SEVERITY_LOSS, 2000, "recording without a start",
      "recordings without a start", "The start of the recording is not in the file.",
      "Keep the file from its first line.")
ISSUE(ISSUE_SEQUENCE_GAP, "sequence_gap", SEVERITY_LOSS, 2100, NOUN("missing event"),
      "Sequence numbers are skipped, so at least this many events are missing.",
      "Give the recorder a larger buffer, or record less.")
ISSUE(ISSUE_DROPPED_EVENT, "dropped_event", SEVERITY_LOSS, 2200, NOUN("dropped event"),
      "The recorder says that it could not store some events.",
      "Give the recorder a larger buffer or more disk, or record less.")
ISSUE(ISSUE_OVERWRITTEN_EVENT, "overwritten_event", SEVERITY_LOSS, 2300, NOUN("overwritten event"),
      "A flight recorder overwrote its oldest events.",
      "Make its ring larger to look further back.")
ISSUE(ISSUE_DANGLING_REFERENCE, "dangling_reference", SEVERITY_LOSS, 2400,
      NOUN("dangling reference"),
      "An event refers to a name, span or the like that the file does not define.",
      "The part that defines it was lost, or the profiler could not resolve it. Record again.")
ISSUE(ISSUE_DAMAGED_PACKET, "damaged_packet", SEVERITY_LOSS, 2500, "stretch of damaged packets",
      "stretches of damaged packets",
      "Some bytes are not packets, and were skipped. Spans across them may be paired wrongly.",
      "Copy the file again, or record again.")
ISSUE(ISSUE_LOST_PACKETS, "lost_packets", SEVERITY_LOSS, 2600, "gap between packets",
      "gaps between packets",
      "The recorder says that it lost packets. Spans across the gap may be paired wrongly.",
      "Give the recorder a larger buffer, or record less.")
ISSUE(ISSUE_LOST_CONTEXT, "lost_context", SEVERITY_LOSS, 2700, "event without its context",
      "events without their context",
      "An event takes its names or its time from packets that were lost, and was dropped.",
      "Give the recorder a larger buffer, or have it clear its incremental state more often.")
ISSUE(ISSUE_UNRELATED_CLOCK, "unrelated_clock", SEVERITY_LOSS, 2800, "event on an unrelated clock",
      "events on unrelated clocks",
      "No snapshot ties an event's clock to the trace's, so the event was dropped.",
      "Write a clock snapshot that has both clocks.")
ISSUE(ISSUE_MISSING_GPU_WORK, "missing_gpu_work", SEVERITY_LOSS, 2900, "launch without its work",
      "launches without their work",
      "A kernel or a graph was launched, but the trace lacks its work, so the device seems idler "
      "than it was.",
      "Record a shorter stretch, so that the profiler's buffers hold it, and trace the nodes of "
      "graphs.")
ISSUE(ISSUE_AMBIGUOUS_LAUNCH, "ambiguous_launch", SEVERITY_LOSS, 3000,
      "piece of work with an unclear launch", "pieces of work with an unclear launch",
      "Calls of several processes have the work's correlation id, so it is given to none.",
      "Give weft each rank's own file instead of a merged one.")
ISSUE(ISSUE_MISSING_GPU_RESULT, "missing_gpu_result", SEVERITY_LOSS, 3100,
      "GPU zone without its times", "GPU zones without their times",
      "A GPU zone never got its end or its query results, so its GPU time is unknown.",
      "Wait for the device and collect the results before stopping.")
ISSUE(ISSUE_UNKNOWN_DEVICE, "unknown_device", SEVERITY_LOSS, 3200,
      "device that weft does not understand", "devices that weft does not understand",
      "A process seems to be a device, but weft cannot tell its work from its other rows, so it "
      "enters no figure of time.",
      "See its rows in the report's timeline, or with weft sql.")
ISSUE(ISSUE_UNMATCHED_GPU_RESULT, "unmatched_gpu_result", SEVERITY_LOSS, 3300,
      NOUN("unmatched GPU result"), "A query result belongs to no zone.",
      "Record a zone before its results, with the same context and query.")
ISSUE(ISSUE_DUPLICATE_GPU_QUERY, "duplicate_gpu_query", SEVERITY_LOSS, 3400, "duplicate GPU query",
      "duplicate GPU queries",
      "A query was used again before its result arrived, or its reuse never got one.",
      "Make the query pool larger, or collect results more often.")
ISSUE(ISSUE_UNREAD_TABLE, "unread_table", SEVERITY_LOSS, 3500, "table that was not read",
      "tables that were not read",
      "A database keeps events in a table whose layout weft does not know.",
      "Export it again with another version of the profiler.")
ISSUE(ISSUE_MISSING_WAVE, "missing_wave", SEVERITY_LOSS, 3600, NOUN("missing wave"),
      "A wave that the capture lists has no readable file, so it is in no total.",
      "Copy the whole output folder of the profiler.")
ISSUE(ISSUE_UNSAFE_PATH, "unsafe_path", SEVERITY_LOSS, 3700, "name that leads outside the capture",
      "names that lead outside the capture",
      "A file name in a capture leads outside its folder, and was not followed.",
      "Put the file in the folder, and name it without a path.")
ISSUE(ISSUE_ROUNDED_NUMBER, "rounded_number", SEVERITY_LOSS, 3800, "row with a rounded number",
      "rows with rounded numbers",
      "A number lost digits, as in a spreadsheet, so its row was skipped.",
      "Use the file as the profiler wrote it.")

ISSUE(ISSUE_UNMATCHED_GRAPH, "unmatched_graph", SEVERITY_NOTE, 3860,
      "graph replay that lines up with no capture", "graph replays that line up with no capture",
      "A replayed graph's kernels are not those of any captured graph, so they have no operators "
      "or modules.",
      "Record the capture in the same run as the replay, with every graph that it replays.")
ISSUE(ISSUE_GRAPH_CAPTURE, "graph_capture", SEVERITY_NOTE, 3880,
      "capture read as a description of graphs", "captures read as descriptions of graphs",
      "A file recorded the capture of graphs that another replays. It only says whose their "
      "kernels are, and its own time does not count.",
      "To see its own time, give it to weft by itself.")
ISSUE(ISSUE_KERNEL_ENCLOSES_KERNEL, "kernel_encloses_kernel", SEVERITY_NOTE, 3900,
      "kernel that encloses others", "kernels that enclose others",
      "A kernel lasts through later ones on its stream. Its duration is suspect, but counts as "
      "recorded.",
      "Compare it with its other runs: weft top --worst.")
ISSUE(ISSUE_PARTIAL_OVERLAP, "partial_overlap", SEVERITY_NOTE, 4000, NOUN("partial overlap"),
      "A span starts inside a sibling and ends after it. Both count in full.",
      "Expect that track's times to add up to more than it lasts.")
ISSUE(ISSUE_UNMATCHED_FLOW, "unmatched_flow", SEVERITY_NOTE, 4100, NOUN("unmatched flow"),
      "A flow has only one end, so it has no arrow.",
      "The other end probably lies outside the recording.")
ISSUE(ISSUE_INVALID_UTF8, "invalid_utf8", SEVERITY_NOTE, 4200, "string with invalid UTF-8",
      "strings with invalid UTF-8", "Bytes that are not UTF-8 were replaced by U+FFFD.",
      FIX_THE_WRITER)
ISSUE(ISSUE_INVALID_ESCAPE, "invalid_escape", SEVERITY_NOTE, 4300, "string with an invalid escape",
      "strings with invalid escapes",
      "A string has an invalid escape, so its backslashes were kept as they are.", FIX_THE_WRITER)
ISSUE(ISSUE_UNESCAPED_QUOTE, "unescaped_quote", SEVERITY_NOTE, 4400, "string with unescaped quotes",
      "strings with unescaped quotes", "Quotes inside a string were kept as part of it.",
      FIX_THE_WRITER)
ISSUE(ISSUE_CONTROL_CHARACTER, "control_character", SEVERITY_NOTE, 4500,
      "string with raw control characters", "strings with raw control characters",
      "Control characters inside a string were kept as part of it.", FIX_THE_WRITER)
ISSUE(ISSUE_NON_FINITE_NUMBER, "non_finite_number", SEVERITY_NOTE, 4600, NOUN("non-finite number"),
      "NaN or infinity stands for a number. Counters leave it out.",
      "Look for a division by zero in what is being measured.")
ISSUE(ISSUE_UNQUOTED_VALUE, "unquoted_value", SEVERITY_NOTE, 4700, NOUN("unquoted value"),
      "A value without quotes was read as text.", FIX_THE_WRITER)
ISSUE(ISSUE_MISPLACED_COMMA, "misplaced_comma", SEVERITY_NOTE, 4800, NOUN("misplaced comma"),
      "A comma is missing, or there is one too many.", FIX_THE_WRITER)
ISSUE(ISSUE_MALFORMED_METADATA, "malformed_metadata", SEVERITY_NOTE, 4900,
      "malformed piece of metadata", "malformed pieces of metadata",
      "Something beside the events could not be understood, and was skipped.", FIX_THE_WRITER)
ISSUE(ISSUE_TRAILING_DATA, "trailing_data", SEVERITY_NOTE, 5000, "stretch of trailing data",
      "stretches of trailing data",
      "More follows the end of the trace. Any events in it were read.",
      "If the file joins several runs, read them separately.")
ISSUE(ISSUE_DUPLICATE_GPU_RESULT, "duplicate_gpu_result", SEVERITY_NOTE, 5100,
      NOUN("repeated GPU result"), "A query got a second result. The first was kept.",
      "Report each result once.")
ISSUE(ISSUE_GUESSED_COUNTER_WIDTH, "guessed_counter_width", SEVERITY_NOTE, 5200,
      "wrap of a counter of unknown width", "wraps of counters of unknown width",
      "A GPU counter wrapped, and its width was guessed from the value before.",
      "Record how many of its bits are valid, or check the longest zones.")
ISSUE(ISSUE_UNSEQUENCED_EVENT, "unsequenced_event", SEVERITY_NOTE, 5300,
      "event without a sequence number", "events without sequence numbers",
      "Without sequence numbers, a lost event would go unseen.",
      "Record with a newer version of the recorder.")
ISSUE(ISSUE_IRREGULAR_LIFECYCLE, "irregular_lifecycle", SEVERITY_NOTE, 5400,
      NOUN("irregular lifecycle"), "The file has several starts or stops, or events outside them.",
      "Write each recording to a file of its own.")
ISSUE(ISSUE_MISSING_WAVE_PART, "missing_wave_part", SEVERITY_NOTE, 5500,
      "missing part of a capture", "missing parts of a capture",
      "An optional file of a thread trace is absent, such as a source snapshot or the occupancy.",
      "Copy the whole output folder, or give the sources with --source-root.")
ISSUE(ISSUE_WAVE_TOTALS_DIFFER, "wave_totals_differ", SEVERITY_NOTE, 5600,
      "line whose totals differ", "lines whose totals differ",
      "The listing's totals differ from those of the waves, which are the ones shown.",
      "Check that every wave file was copied.")
ISSUE(ISSUE_COUNTS_INSTRUCTIONS, "counts_instructions", SEVERITY_NOTE, 5700,
      "profile that counts instructions", "profiles that count instructions",
      "Its figures are instructions or other events, and not time.",
      "Record with the wall-time counter to get time.")
ISSUE(ISSUE_WITHHELD_SECRET, "withheld_secret", SEVERITY_NOTE, 5800, NOUN("withheld value"),
      "An environment or a credential was left out, because reports and exports are made to be "
      "sent to others.",
      "Nothing needs to be done.")
ISSUE(ISSUE_UNUSED_VALUE, "unused_value", SEVERITY_NOTE, 5900, "counter value that is no number",
      "counter values that are no numbers", "A counter's value is not a number, and was left out.",
      "Record text as an instant's argument instead.")
ISSUE(ISSUE_UNUSED_EVENT_KIND, "unused_event_kind", SEVERITY_NOTE, 6000, "event of an unused kind",
      "events of unused kinds",
      "weft does not use events of this kind, such as stack samples and memory dumps.",
      "Nothing needs to be done.")
ISSUE(ISSUE_UNUSED_FIELD, "unused_field", SEVERITY_NOTE, 6100, NOUN("unused field"),
      "weft does not use this field of an event, such as one of Chrome's typed arguments.",
      "To see it, open the trace at ui.perfetto.dev.")
ISSUE(ISSUE_REPEATED_RUN, "repeated_run", SEVERITY_NOTE, 6200, "file that repeats another",
      "files that repeat others",
      "A file describes the same run as another that was read, and was passed over so that the run "
      "counts once.",
      "Nothing needs to be done.")
ISSUE(ISSUE_UNUSED_SECTION, "unused_section", SEVERITY_NOTE, 6300, NOUN("unused section"),
      "weft does not use this part of the file, such as a system trace.",
      "Nothing needs to be done.")
ISSUE(ISSUE_EARLIER_RUN, "earlier_run", SEVERITY_NOTE, 6400, "file of an earlier run",
      "files of earlier runs",
      "A file is left from an earlier run, and was passed over in favour of the latest.",
      "To read it, give it to weft by itself.")
ISSUE(ISSUE_SKIPPED_FILE, "skipped_file", SEVERITY_NOTE, 6500, "file that is no trace",
      "files that are no traces",
      "A file in a folder or archive is not a trace, and was passed over.",
      "Nothing needs to be done.")
