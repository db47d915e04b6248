// The ways in which a run can break its own contract, under the codes of candle-graph's own checks.
// It has the form of model/issue_types.h.

#define FIX_THE_CONTRACT "Correct the run's capture contract."
#define SEE_THE_VALUES "weft values shows which."
#define MARK_THE_PASS "Give that span its step."
#define CONCERNS_GRADIENTS .concerns_gradients = true

ISSUE(ISSUE_RUN_PROVENANCE_INVALID, "run_provenance_invalid", SEVERITY_ERROR, 201,
      "invalid run identity", "invalid run identities",
      "Part of the run's identity is blank, or its captured step is not after its warm-up.",
      FIX_THE_WRITER)
ISSUE(ISSUE_ROOT_COUNT, "root_count", SEVERITY_ERROR, 202, "run without exactly one root span",
      "runs without exactly one root span", "A run must have exactly one span without a parent.",
      "Open one span around the whole run.")
ISSUE(ISSUE_MEASUREMENT_COUNT, "measurement_count", SEVERITY_ERROR, 203,
      "run without exactly one measured span", "runs without exactly one measured span",
      "A finished run must mark exactly one span as measured.",
      "Mark the span around the step, and no other.")
ISSUE(ISSUE_OPEN_SPAN, "open_span", SEVERITY_ERROR, 204, "span left open by a finished run",
      "spans left open by a finished run",
      "The run says that it is complete, but a span has no end.",
      "End every span before finishing the run.")
ISSUE(ISSUE_DUPLICATE_SPAN_ID, "duplicate_span_id", SEVERITY_ERROR, 205, NOUN("repeated span id"),
      "A span has the id of an earlier one, and was dropped.",
      "Write each run to a file of its own.")
ISSUE(ISSUE_UNKNOWN_PARENT, "unknown_parent", SEVERITY_ERROR, 206, "span with an unknown parent",
      "spans with unknown parents", "A span names a parent that the file does not have.",
      FIX_THE_WRITER)
ISSUE(ISSUE_SPAN_CYCLE, "span_cycle", SEVERITY_ERROR, 207, "span without a root",
      "spans without a root", "The parents of a span lead round in a circle.", FIX_THE_WRITER)
ISSUE(ISSUE_CHILD_OUTSIDE_PARENT, "child_outside_parent", SEVERITY_ERROR, 208,
      "span outside its parent", "spans outside their parents",
      "A span starts before its parent or ends after it.",
      "End a span before the one that it is in.")
ISSUE(ISSUE_UNKNOWN_SPAN, "unknown_span", SEVERITY_ERROR, 209, "event of an unknown span",
      "events of unknown spans",
      "An operation, tensor, allocation or interval names a span that the file does not have.",
      FIX_THE_WRITER)
ISSUE(ISSUE_OPERATION_OUTSIDE_SPAN, "operation_outside_span", SEVERITY_ERROR, 210,
      "operation outside its span", "operations outside their spans",
      "An operation does not lie within the span that it names.",
      "Give each operation its start, in timestamp_ns.")
ISSUE(ISSUE_MEMORY_OUTSIDE_SPAN, "memory_outside_span", SEVERITY_ERROR, 211,
      "memory event outside its span", "memory events outside their spans",
      "An allocation or a free does not lie within the span that it names.",
      "Name the span that is running at the time.")
ISSUE(ISSUE_EMPTY_DEVICE_INTERVAL, "empty_device_interval", SEVERITY_ERROR, 212,
      NOUN("empty device interval"), "A device interval has no length, and was dropped.",
      "Wait for the device before reading its timers.")
ISSUE(ISSUE_EMPTY_DEVICE_MEMORY_SAMPLE, "empty_device_memory_sample", SEVERITY_ERROR, 213,
      NOUN("empty memory sample"), "A sample of physical memory has none of its four figures.",
      "Leave out a sample that could not be taken.")
ISSUE(ISSUE_UNKNOWN_CALL_EDGE_SPAN, "unknown_call_edge_span", SEVERITY_ERROR, 214,
      "call edge to an unknown span", "call edges to unknown spans",
      "A call edge names a span that the file does not have.", FIX_THE_WRITER)
ISSUE(ISSUE_CALL_EDGE_HIERARCHY_MISMATCH, "call_edge_hierarchy_mismatch", SEVERITY_ERROR, 215,
      "call edge against the hierarchy", "call edges against the hierarchy",
      "A call edge does not go from a parent to its child.", FIX_THE_WRITER)
ISSUE(ISSUE_CALL_EDGE_DURATION_MISMATCH, "call_edge_duration_mismatch", SEVERITY_ERROR, 216,
      "call edge with another duration", "call edges with other durations",
      "A call edge's duration is not that of its child.", FIX_THE_WRITER)
ISSUE(ISSUE_EMPTY_DATA_EDGE_ENDPOINT, "empty_data_edge_endpoint", SEVERITY_ERROR, 217,
      "data edge without an end", "data edges without ends", "One end of a data edge is empty.",
      FIX_THE_WRITER)
ISSUE(ISSUE_UNKNOWN_DATA_EDGE_TENSOR, "unknown_data_edge_tensor", SEVERITY_ERROR, 218,
      "data edge to an unknown tensor", "data edges to unknown tensors",
      "A data edge names a tensor that no other event does.", "Record both tensors.")
ISSUE(ISSUE_ALLOCATION_SIZE_MISMATCH, "allocation_size_mismatch", SEVERITY_ERROR, 219,
      "storage with two sizes", "storages with two sizes",
      "An alias or a free gives another size than the allocation, whose size was kept.",
      "Record the size of the storage, not of a view of it.")
ISSUE(ISSUE_DUPLICATE_ALLOCATION, "duplicate_allocation", SEVERITY_ERROR, 220,
      NOUN("repeated allocation"), "A tensor allocates a storage that it already holds.",
      "Record each allocation once.")
ISSUE(ISSUE_UNPAIRED_FREE, "unpaired_free", SEVERITY_ERROR, 221, "free without an allocation",
      "frees without allocations", "A storage was freed that was not live.",
      "Record the allocation too, and one free for all its aliases.")
ISSUE(ISSUE_REQUIRED_SEMANTIC_LABEL_CARDINALITY, "required_semantic_label_cardinality",
      SEVERITY_ERROR, 222, "required name not on exactly one span",
      "required names not on exactly one span",
      "A name that the run promises is on no span, or on several.",
      "Give that name to exactly one span.")
ISSUE(ISSUE_EMPTY_REQUIRED_SEMANTIC_LABEL, "empty_required_semantic_label", SEVERITY_ERROR, 223,
      NOUN("blank required name"), "The list of required span names has a blank one.",
      FIX_THE_CONTRACT)
ISSUE(ISSUE_DUPLICATE_REQUIRED_SEMANTIC_LABEL, "duplicate_required_semantic_label", SEVERITY_ERROR,
      224, NOUN("repeated required name"), "The list of required span names repeats one.",
      FIX_THE_CONTRACT)
ISSUE(ISSUE_EMPTY_SEMANTIC_LABEL_CLASSIFICATION, "empty_semantic_label_classification",
      SEVERITY_ERROR, 225, NOUN("blank GPU or CPU name"),
      "The list of GPU-expected or CPU-only names has a blank one.", FIX_THE_CONTRACT)
ISSUE(ISSUE_DUPLICATE_SEMANTIC_LABEL_CLASSIFICATION, "duplicate_semantic_label_classification",
      SEVERITY_ERROR, 226, NOUN("repeated GPU or CPU name"),
      "The list of GPU-expected or CPU-only names repeats one.", FIX_THE_CONTRACT)
ISSUE(ISSUE_UNREQUIRED_SEMANTIC_LABEL_CLASSIFICATION, "unrequired_semantic_label_classification",
      SEVERITY_ERROR, 227, "GPU or CPU name that is not required",
      "GPU or CPU names that are not required",
      "A GPU-expected or CPU-only name is not among the required ones.", FIX_THE_CONTRACT)
ISSUE(ISSUE_OVERLAPPING_SEMANTIC_LABEL_CLASSIFICATION, "overlapping_semantic_label_classification",
      SEVERITY_ERROR, 228, "name both GPU-expected and CPU-only",
      "names both GPU-expected and CPU-only",
      "A name is listed both as GPU-expected and as CPU-only.", FIX_THE_CONTRACT)
ISSUE(ISSUE_INCOMPLETE_SEMANTIC_LABEL_PARTITION, "incomplete_semantic_label_partition",
      SEVERITY_ERROR, 229, "name neither GPU-expected nor CPU-only",
      "names neither GPU-expected nor CPU-only",
      "A required name is in neither list, though others are.", FIX_THE_CONTRACT)
ISSUE(ISSUE_COMPLETE_WITH_FAILURE_REASON, "complete_with_failure_reason", SEVERITY_ERROR, 230,
      "complete run with a reason for failing", "complete runs with reasons for failing",
      "The run says both that it is complete and why it failed.", FIX_THE_WRITER)
ISSUE(ISSUE_FAILED_WITHOUT_REASON, "failed_without_reason", SEVERITY_ERROR, 231,
      "failed run without a reason", "failed runs without reasons",
      "The run says that it failed, but not why.", FIX_THE_WRITER)
ISSUE(ISSUE_TERMINAL_PRECEDES_EVIDENCE, "terminal_precedes_evidence", SEVERITY_ERROR, 232,
      "run that ends too early", "runs that end too early",
      "The run ends before one of its events does.", FIX_THE_WRITER)
ISSUE(ISSUE_GRADIENT_STATE_NORM_INCONSISTENT, "gradient_state_norm_inconsistent", SEVERITY_ERROR,
      233, "gradient whose norm belies its state", "gradients whose norms belie their states",
      "A present gradient needs a norm above 0, a zero one 0, and any other none.", FIX_THE_WRITER,
      CONCERNS_GRADIENTS)
ISSUE(ISSUE_EMPTY_GRADIENT_EVENT_ID, "empty_gradient_event_id", SEVERITY_ERROR, 234,
      "gradient without an id", "gradients without ids", "A gradient's event id is blank.",
      FIX_THE_WRITER, CONCERNS_GRADIENTS)
ISSUE(ISSUE_DUPLICATE_GRADIENT_EVENT_ID, "duplicate_gradient_event_id", SEVERITY_ERROR, 235,
      NOUN("repeated gradient id"), "Two gradients have one event id.", FIX_THE_WRITER,
      CONCERNS_GRADIENTS)
ISSUE(ISSUE_EMPTY_GRADIENT_PARAMETER_KEY, "empty_gradient_parameter_key", SEVERITY_ERROR, 236,
      "gradient without a parameter", "gradients without parameters",
      "A gradient's root or key is blank.", "Name the parameter.", CONCERNS_GRADIENTS)
ISSUE(ISSUE_GRADIENT_CONTRACT_MISSING, "gradient_contract_missing", SEVERITY_ERROR, 237,
      NOUN("missing gradient contract"),
      "The run promises every gradient, but does not say which it expects.", FIX_THE_CONTRACT,
      CONCERNS_GRADIENTS)
ISSUE(ISSUE_GRADIENT_CONTRACT_WITHOUT_COMPLETE_COVERAGE,
      "gradient_contract_without_complete_coverage", SEVERITY_ERROR, 238,
      "gradient contract without a promise", "gradient contracts without promises",
      "The run lists the gradients that it expects, but does not promise them all.",
      FIX_THE_CONTRACT, CONCERNS_GRADIENTS)
ISSUE(ISSUE_GRADIENT_CONTRACT_INVALID, "gradient_contract_invalid", SEVERITY_ERROR, 239,
      NOUN("invalid gradient contract"),
      "The contract's parameters, families, minimums and digest do not agree.", FIX_THE_CONTRACT,
      CONCERNS_GRADIENTS)
ISSUE(ISSUE_GRADIENT_MANIFEST_DUPLICATE_KEY, "gradient_manifest_duplicate_key", SEVERITY_ERROR, 240,
      "gradient recorded twice", "gradients recorded twice",
      "An expected gradient was recorded more than once.",
      "Record each parameter once, after the backward pass.", CONCERNS_GRADIENTS)
ISSUE(ISSUE_GRADIENT_MANIFEST_UNDECLARED_KEY, "gradient_manifest_undeclared_key", SEVERITY_ERROR,
      241, NOUN("unexpected gradient"), "A gradient was recorded that the contract does not list.",
      FIX_THE_CONTRACT, CONCERNS_GRADIENTS)
ISSUE(ISSUE_GRADIENT_MANIFEST_MISSING_KEY, "gradient_manifest_missing_key", SEVERITY_ERROR, 242,
      NOUN("unrecorded gradient"), "A gradient that the contract lists was never recorded.",
      "Record it as missing if it has none.", CONCERNS_GRADIENTS)
ISSUE(ISSUE_GRADIENT_FAMILY_NON_FINITE, "gradient_family_non_finite", SEVERITY_ERROR, 243,
      "family with a non-finite gradient", "families with non-finite gradients",
      "A gradient of a family is NaN or infinite.", SEE_THE_VALUES, CONCERNS_GRADIENTS)
ISSUE(ISSUE_GRADIENT_ACTIVE_FAMILY_BELOW_MINIMUM, "gradient_active_family_below_minimum",
      SEVERITY_ERROR, 244, "active family with too few gradients",
      "active families with too few gradients",
      "Fewer members of an active family have a gradient than it requires.", SEE_THE_VALUES,
      CONCERNS_GRADIENTS)
ISSUE(ISSUE_GRADIENT_INACTIVE_FAMILY_LEAKAGE, "gradient_inactive_family_leakage", SEVERITY_ERROR,
      245, "inactive family with a gradient", "inactive families with gradients",
      "A member of a family that should be frozen has a gradient.", SEE_THE_VALUES,
      CONCERNS_GRADIENTS)
ISSUE(ISSUE_GRADIENT_CONDITIONAL_FAMILY_BELOW_MINIMUM, "gradient_conditional_family_below_minimum",
      SEVERITY_ERROR, 246, "conditional family with too few gradients",
      "conditional families with too few gradients",
      "Some members of a conditional family have a gradient, but fewer than it requires.",
      SEE_THE_VALUES, CONCERNS_GRADIENTS)

ISSUE(ISSUE_RETAINED_ALLOCATIONS, "retained_allocations", SEVERITY_NOTE, 5701,
      "allocation never freed", "allocations never freed",
      "A storage was still live when the run ended.", "weft memory lists them.")
ISSUE(ISSUE_FORWARD_ABSENT, "forward_absent", SEVERITY_NOTE, 5702,
      "training run without a forward pass", "training runs without forward passes",
      "No span is marked as the forward pass.", MARK_THE_PASS)
ISSUE(ISSUE_BACKWARD_ABSENT, "backward_absent", SEVERITY_NOTE, 5703,
      "training run without a backward pass", "training runs without backward passes",
      "No span is marked as the backward pass.", MARK_THE_PASS)
ISSUE(ISSUE_OPTIMIZER_ABSENT, "optimizer_absent", SEVERITY_NOTE, 5704,
      "training run without an optimizer step", "training runs without optimizer steps",
      "No span is marked as the optimizer's step.", MARK_THE_PASS)
