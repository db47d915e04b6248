// Finds the model of an operator or of a copy.
#include "base/words.h"
#include "model/operators.h"
#include "read/texts.h"
#include "read/vocabulary/cost_models.h"
#include "read/vocabulary/xla.h"

// No real call comes near this, and sums of smaller figures stay finite.
#define ABSURD_AMOUNT 1e18

bool names_include(const char *names, struct text name) {
    for (struct text rest = text_of(names); rest.length > 0;) {
        if (text_equal(take_until(&rest, ' '), name)) {
            return true;
        }
    }
    return false;
}

struct operator_cost operator_cost_of(const struct trace *trace, uint32_t label,
                                      uint32_t arguments) {
    static cost_model *const models[] = {model_product, model_convolution, model_attention,
                                         model_elementwise, model_pass};
    struct text name = trace_text(trace, trace->labels.items[label].name);
    text_take(&name, "aten::");
    struct operator_inputs inputs;
    struct operator_cost cost = UNKNOWN_COST;
    bool is_sought = !xla_find_cost(trace, label, arguments, &cost) &&
                     operator_inputs_parse(trace, arguments, &inputs);
    for (size_t index = 0; is_sought && index < COUNT_OF(models); index++) {
        is_sought = !models[index](name, &inputs, &cost);
    }
    bool is_absurd = cost.flops > ABSURD_AMOUNT || cost.bytes > ABSURD_AMOUNT ||
                     cost.untyped_elements > ABSURD_AMOUNT;
    return is_absurd ? UNKNOWN_COST : cost;
}

bool copy_stays_on_device(struct text name) {
    return HOLDS_ANY(name, "DtoD") || words_contain(name, "device to device") ||
           words_contain(name, "device device");
}
