#include "read/waves/assembly.h"
#include "read/texts.h"

#include <stdlib.h>

static struct text mnemonic_of(struct text text) {
    text = text_trim(text);
    size_t length = 0;
    while (length < text.length && (unsigned char)text.bytes[length] > ' ') {
        length++;
    }
    return (struct text){text.bytes, length};
}

// The first prefix that matches is used.
static const struct {
    const char *prefix;
    enum instruction_type type;
    enum line_role role;
} kinds[] = {
    {"v_mfma", INSTRUCTION_VALU, LINE_MATRIX},
    {"v_smfma", INSTRUCTION_VALU, LINE_MATRIX},
    {"v_wmma", INSTRUCTION_VALU, LINE_MATRIX},
    {"v_swmma", INSTRUCTION_VALU, LINE_MATRIX},
    {"v_", INSTRUCTION_VALU},
    {"ds_", INSTRUCTION_LDS},
    {"buffer_", INSTRUCTION_VMEM},
    {"tbuffer_", INSTRUCTION_VMEM},
    {"image_bvh", INSTRUCTION_BVH},
    {"image_", INSTRUCTION_VMEM},
    {"tensor_", INSTRUCTION_VMEM},
    {"global_", INSTRUCTION_FLAT},
    {"flat_", INSTRUCTION_FLAT},
    {"scratch_", INSTRUCTION_FLAT},
    {"s_load", INSTRUCTION_SMEM},
    {"s_store", INSTRUCTION_SMEM},
    {"s_buffer_", INSTRUCTION_SMEM},
    {"s_wait_alu", INSTRUCTION_IMMED},
    {"s_waitcnt_depctr", INSTRUCTION_IMMED},
    {"s_wait", INSTRUCTION_IMMED, LINE_WAIT},
    {"s_barrier", INSTRUCTION_IMMED, LINE_BARRIER},
    {"s_nop", INSTRUCTION_IMMED},
    {"s_sleep", INSTRUCTION_IMMED},
    {"s_setprio", INSTRUCTION_IMMED},
    {"s_delay_alu", INSTRUCTION_IMMED},
    {"s_clause", INSTRUCTION_IMMED},
    {"s_branch", INSTRUCTION_BRANCH},
    {"s_cbranch", INSTRUCTION_BRANCH},
    {"s_endpgm", INSTRUCTION_MESSAGE},
    {"s_sendmsg", INSTRUCTION_MESSAGE},
    {"s_", INSTRUCTION_SALU},
    {";", INSTRUCTION_NONE, LINE_FUNCTION},
};

static bool is_store(struct text mnemonic) {
    return HOLDS_ANY(mnemonic, "store") || STARTS_WITH_ANY(mnemonic, "ds_write");
}

void assembly_classify(struct text text, struct wave_line *line) {
    struct text mnemonic = mnemonic_of(text);
    if (text_ends_with(mnemonic, TEXT(":")) || STARTS_WITH_ANY(mnemonic, ".")) {
        line->role = LINE_LABEL;
        return;
    }
    size_t index = 0;
    while (index < COUNT_OF(kinds) && !STARTS_WITH_ANY(mnemonic, kinds[index].prefix)) {
        index++;
    }
    if (index < COUNT_OF(kinds)) {
        line->type = kinds[index].type;
        line->role = kinds[index].role;
    }
    if (line->role == LINE_PLAIN && is_store(mnemonic)) {
        line->role = LINE_STORE;
    } else if (line->role == LINE_PLAIN &&
               (HOLDS_ANY(mnemonic, "load") || STARTS_WITH_ANY(mnemonic, "ds_read"))) {
        line->role = LINE_LOAD;
    }
}

static void wait_for(struct wait_rule *rule, enum wait_queue queue, unsigned long left) {
    rule->waited_queues |= (uint8_t)(1 << queue);
    rule->left[queue] = (uint8_t)(left < UINT8_MAX ? left : UINT8_MAX);
}

// A NUL follows the text, as it does all of a trace's strings.
static struct wait_rule rule_of_wait(struct text text, struct text mnemonic) {
    static const struct {
        const char *name;
        enum wait_queue queue;
    } counters[] = {
        {"lgkmcnt", QUEUE_SHARED},   {"vmcnt", QUEUE_LOAD},     {"vscnt", QUEUE_STORE},
        {"dscnt", QUEUE_SHARED},     {"loadcnt", QUEUE_LOAD},   {"storecnt", QUEUE_STORE},
        {"_kmcnt", QUEUE_SCALAR},    {"expcnt", QUEUE_EXPORT},  {"bvhcnt", QUEUE_RAY},
        {"tensorcnt", QUEUE_TENSOR}, {"asynccnt", QUEUE_ASYNC},
    };
    struct wait_rule rule = {0};
    const char *operand = strchr(text_end(mnemonic), ',');
    unsigned long number = strtoul(operand ? operand + 1 : text_end(mnemonic), NULL, 0);
    bool is_pair = HOLDS_ANY(mnemonic, "cnt_dscnt"); // the first counter's number is the high byte
    for (size_t index = 0; index < COUNT_OF(counters); index++) {
        enum wait_queue queue = counters[index].queue;
        const char *name = strstr(text.bytes, counters[index].name);
        const char *after = name ? name + strlen(counters[index].name) : NULL;
        if (after && *after == '(') {
            wait_for(&rule, queue, strtoul(after + 1, NULL, 0));
        } else if (after && after <= text_end(mnemonic)) {
            wait_for(&rule, queue,
                     !is_pair ? number : (queue == QUEUE_SHARED ? number : number >> 8) & 0x3F);
        }
    }
    if (text_is(mnemonic, "s_wait_idle") ||
        (text_is(mnemonic, "s_waitcnt") && text_is(text_trim(text), "s_waitcnt 0"))) {
        rule.waited_queues = UINT8_MAX;
    }
    return rule;
}

static struct wait_rule joining(enum wait_queue queue) {
    return (struct wait_rule){.joins = 1, .queue = (uint8_t)queue};
}

static struct wait_rule rule_of_vector_memory(struct text mnemonic, uint32_t generation) {
    if (HOLDS_ANY(mnemonic, "prefetch")) {
        return (struct wait_rule){0};
    }
    if (STARTS_WITH_ANY(mnemonic, "tensor_") || HOLDS_ANY(mnemonic, "_async")) {
        return joining(STARTS_WITH_ANY(mnemonic, "tensor_") ? QUEUE_TENSOR : QUEUE_ASYNC);
    }
    bool counts_as_store =
        generation >= 10 && (is_store(mnemonic) || STARTS_WITH_ANY(mnemonic, "global_wb"));
    struct wait_rule rule = joining(counts_as_store ? QUEUE_STORE : QUEUE_LOAD);
    rule.is_flat = STARTS_WITH_ANY(mnemonic, "flat_");
    return rule;
}

struct wait_rule assembly_wait_rule(struct text text, uint32_t generation) {
    struct text mnemonic = mnemonic_of(text);
    struct wave_line line = {0};
    assembly_classify(text, &line);
    struct wait_rule scalar = joining(generation >= 12 ? QUEUE_SCALAR : QUEUE_SHARED);
    switch (line.type) {
    case INSTRUCTION_IMMED:
        return line.role == LINE_WAIT ? rule_of_wait(text, mnemonic) : (struct wait_rule){0};
    case INSTRUCTION_SMEM:
        scalar.is_unordered = true;
        return scalar;
    case INSTRUCTION_MESSAGE:
        scalar.joins = (uint8_t)(STARTS_WITH_ANY(mnemonic, "s_sendmsg") +
                                 (generation >= 10 && STARTS_WITH_ANY(mnemonic, "s_sendmsg_rtn")));
        return scalar;
    case INSTRUCTION_LDS:
        return joining(STARTS_WITH_ANY(mnemonic, "ds_direct_load", "ds_param_load") ? QUEUE_EXPORT
                                                                                    : QUEUE_SHARED);
    case INSTRUCTION_BVH:
        return joining(generation >= 12 ? QUEUE_RAY : QUEUE_LOAD);
    case INSTRUCTION_VMEM:
    case INSTRUCTION_FLAT:
        return rule_of_vector_memory(mnemonic, generation);
    default:
        return (struct wait_rule){0};
    }
}
