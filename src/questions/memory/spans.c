// Charges each block to the span that allocated it, and to that span's callers.
#include "base/map.h"
#include "base/sort.h"
#include "questions/memory/rows.h"

// Each event visits every caller, so without a limit a deep recursion would take quadratic time.
#define MOST_CALLERS 512

struct span_account {
    struct span_memory figures;
    int64_t live_bytes;
    uint32_t caller; // an account, or NO_INDEX
    bool is_too_high;
};

struct ledger {
    const struct memory_replay *memory;
    ARRAY(struct span_account) accounts;
    struct map account_of_span, callers;
};

static uint32_t caller_of(const struct ledger *ledger, uint32_t span) {
    uint32_t parent = ledger->memory->trace->spans.parent[span];
    return parent != NO_INDEX ? parent : map_get(&ledger->callers, span, 0);
}

// Opens the span's account if it has none, and its callers' too.
static uint32_t find_account(struct ledger *ledger, uint32_t span) {
    uint32_t callee = NO_INDEX;
    for (uint32_t next = span; next != NO_INDEX; next = caller_of(ledger, next)) {
        uint32_t *account = map_at(&ledger->account_of_span, next, 0);
        bool is_new = *account == NO_INDEX;
        if (is_new) {
            *account = (uint32_t)ledger->accounts.count;
            array_push(ledger->accounts,
                       (struct span_account){.figures.span = next, .caller = NO_INDEX});
        }
        if (callee != NO_INDEX) {
            ledger->accounts.items[callee].caller = *account;
        }
        if (!is_new) {
            break;
        }
        callee = *account;
    }
    return map_get(&ledger->account_of_span, span, 0);
}

static void charge(struct ledger *ledger, const struct allocated_block *block, bool is_free) {
    const struct trace *trace = ledger->memory->trace;
    int64_t bytes = block_allocation(ledger->memory, block)->bytes;
    int64_t freed_ns = block->last_event == NO_INDEX
                           ? INT64_MAX
                           : trace->allocations.items[block->last_event].time_ns;
    uint32_t index = find_account(ledger, block->span);
    struct span_memory *own = &ledger->accounts.items[index].figures;
    own->allocated_bytes = add_saturating(own->allocated_bytes, is_free ? 0 : bytes);
    for (unsigned depth = 0; index != NO_INDEX && depth < MOST_CALLERS; depth++) {
        struct span_account *account = &ledger->accounts.items[index];
        struct span_memory *figures = &account->figures;
        account->live_bytes = add_saturating(account->live_bytes, is_free ? -bytes : bytes);
        figures->peak_bytes = larger(figures->peak_bytes, account->live_bytes);
        if (!is_free && freed_ns > trace_span_end_ns(trace, figures->span)) {
            figures->residual_bytes = add_saturating(figures->residual_bytes, bytes);
        }
        index = account->caller;
    }
    for (; index != NO_INDEX && !ledger->accounts.items[index].is_too_high;
         index = ledger->accounts.items[index].caller) {
        ledger->accounts.items[index].is_too_high = true;
    }
}

// Events that count as one must make no peak between them, so the frees of older blocks go first.
static void charge_moment(struct ledger *ledger, uint32_t first, uint32_t end) {
    const struct memory_replay *memory = ledger->memory;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t event = first; event < end; event++) {
            uint32_t index = memory->steps[event].block;
            const struct allocated_block *block =
                index == NO_INDEX ? NULL : &memory->blocks.items[index];
            if (block && block->span != NO_INDEX && (block->first_event < first) == (pass == 0)) {
                charge(ledger, block, block->last_event == event);
            }
        }
    }
}

ORDER_BY(is_earlier_span, span_memory, RISING(span))

span_memories memory_by_span(const struct memory_replay *memory) {
    const struct trace *trace = memory->trace;
    struct ledger ledger = {.memory = memory};
    ARRAY_EACH (const struct call, call, trace->measurements.calls) {
        *map_at(&ledger.callers, call->callee, 0) = call->caller;
    }
    for (uint32_t first = 0, event = 0; event < trace->allocations.count; event++) {
        if (memory->steps[event].is_settled) {
            charge_moment(&ledger, first, event + 1);
            first = event + 1;
        }
    }
    span_memories spans = {0};
    for (size_t index = 0; index < ledger.accounts.count; index++) {
        struct span_memory figures = ledger.accounts.items[index].figures;
        if (ledger.accounts.items[index].is_too_high) {
            figures.peak_bytes = figures.residual_bytes = UNKNOWN;
        }
        array_push(spans, figures);
    }
    array_sort(spans, is_earlier_span);
    array_free(ledger.accounts);
    map_free(&ledger.account_of_span);
    map_free(&ledger.callers);
    return spans;
}
