#include "read/vocabulary/inference.h"

#include "base/words.h"
#include "read/texts.h"

// No batch is this large, and sums of smaller counts cannot overflow.
#define LARGEST_COUNT (INT64_C(1) << 40)

static int64_t take_count(struct text *rest) {
    struct text digits = leading_digits(*rest);
    *rest = text_from(*rest, digits.length);
    int64_t count = parse_count(digits);
    return count <= LARGEST_COUNT ? count : UNKNOWN;
}

static int64_t add_known(int64_t one, int64_t other) {
    return one == UNKNOWN || other == UNKNOWN ? UNKNOWN : one + other;
}

// The requests of one stage, and then their tokens: "3", "3(512)" or "3(sq512sk512...)".
static struct inference_batch take_part(struct text *rest, const char *word) {
    struct inference_batch part = NO_BATCH;
    if (text_take(rest, word)) {
        part.requests = take_count(rest);
        if (text_take(rest, "(")) {
            struct text inside = take_until(rest, ')');
            text_take(&inside, "sq");
            part.tokens = take_count(&inside);
        }
    }
    return part;
}

// vLLM has written execute_new_1_cached_31, execute_context_1(512)_generation_31(31) and
// execute_543_context_1(sq512sk512...)_generation_31(sq31sk9000...). While it has no request it
// goes on writing them with zeros, and those are no steps.
static struct inference_batch read_vllm_step(struct text rest) {
    int64_t tokens = take_count(&rest);
    text_take(&rest, "_");
    bool is_by_age = text_starts_with(rest, TEXT("new_"));
    struct inference_batch prompts = take_part(&rest, is_by_age ? "new_" : "context_");
    struct inference_batch answers = take_part(&rest, is_by_age ? "_cached_" : "_generation_");
    int64_t requests = add_known(prompts.requests, answers.requests);
    if (requests == UNKNOWN || requests == 0) {
        return NO_BATCH;
    }
    return (struct inference_batch){
        .stage = answers.requests == 0   ? STAGE_PREFILL
                 : prompts.requests == 0 ? STAGE_DECODE
                                         : STAGE_MIXED,
        .requests = requests,
        .tokens = tokens != UNKNOWN ? tokens : add_known(prompts.tokens, answers.tokens)};
}

static int64_t find_field(struct text fields, const char *key) {
    while (fields.length > 0) {
        struct text field = take_until(&fields, ' ');
        if (text_take(&field, key)) {
            return take_count(&field);
        }
    }
    return UNKNOWN;
}

static enum batch_stage find_stage(struct text mode) {
    static const struct {
        const char *phrase;
        enum batch_stage stage;
    } modes[] = {{"extend", STAGE_PREFILL},        {"prefill", STAGE_PREFILL},
                 {"split prefill", STAGE_PREFILL}, {"decode", STAGE_DECODE},
                 {"target verify", STAGE_DECODE},  {"draft extend", STAGE_DECODE},
                 {"mixed", STAGE_MIXED},           {"idle", STAGE_IDLE}};
    for (size_t index = 0; index < COUNT_OF(modes); index++) {
        if (words_match_at(mode, 0, modes[index].phrase)) {
            return modes[index].stage;
        }
    }
    return STAGE_UNKNOWN;
}

// SGLang writes step[EXTEND bs=2 toks=512], step[DECODE bs=31] or step[MIXED bs=32 c_sq=512
// g_sq=31 ...]. Plain decoding has one token a request, but speculation does not say how many.
static struct inference_batch read_sglang_step(struct text fields) {
    struct text mode = take_until(&fields, ' ');
    struct inference_batch batch = {.stage = find_stage(mode),
                                    .requests = find_field(fields, "bs="),
                                    .tokens = find_field(fields, "toks=")};
    if (batch.stage == STAGE_IDLE) {
        return (struct inference_batch){.stage = STAGE_IDLE};
    }
    if (batch.tokens == UNKNOWN) {
        batch.tokens = words_match_at(mode, 0, "decode")
                           ? batch.requests
                           : add_known(find_field(fields, "c_sq="), find_field(fields, "g_sq="));
    }
    return batch.requests == UNKNOWN ? NO_BATCH : batch;
}

struct inference_batch vocabulary_batch(struct text name) {
    text_take(&name, ":"); // Nsight's reports put a range's domain first, even if it has none
    if (text_take(&name, "execute_")) {
        return read_vllm_step(name);
    }
    return text_take(&name, "step[") ? read_sglang_step(take_until(&name, ']')) : NO_BATCH;
}

// vLLM writes capture_32_FULL and capture_32_PIECEWISE.
int64_t vocabulary_captured_tokens(struct text name) {
    int64_t tokens = text_take(&name, "capture_") ? take_count(&name) : UNKNOWN;
    return STARTS_WITH_ANY(name, "_FULL", "_PIECEWISE") ? tokens : UNKNOWN;
}

bool vocabulary_moves_memory(const struct label *label, struct text name) {
    if (label->kind == SPAN_RUNTIME_CALL) {
        return label->traits & TRAIT_REQUESTS_COPY ||
               (words_contain(name, "memset") && !words_contain(name, "graph"));
    }
    return label->kind == SPAN_MEMSET || label->traits & TRAIT_COPIES ||
           STARTS_WITH_ANY(name, "__amd_rocclr_", "memcpy32_post", "memcpy128", "memset32");
}

struct frame_name vocabulary_split_frame(struct text name) {
    const char *close = text_find(name, TEXT("): "));
    const char *open = close ? text_find_last(text_between(name.bytes, close), '(') : NULL;
    if (!open) {
        return (struct frame_name){.line = UNKNOWN};
    }
    return (struct frame_name){.file = text_between(name.bytes, open),
                               .function = text_between(close + strlen("): "), text_end(name)),
                               .line = parse_count(text_between(open + 1, close))};
}
