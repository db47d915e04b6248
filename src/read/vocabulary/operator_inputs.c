// Reads the three parallel arrays in which PyTorch records an operator's inputs.
#include "io/json/scan.h"
#include "model/operators.h"
#include "read/texts.h"
#include "read/vocabulary/cost_models.h"

const char *const number_type_names[] = {"unknown", "fp64", "fp32", "tf32", "fp16",
                                         "bf16",    "fp8",  "fp4",  "int8", "other"};

// A tensor's type is named as in C++.
static const struct element_type {
    const char *name;
    enum number_type type;
    int bytes;
    bool is_prefix;
} element_types[] = {
    {"float", NUMBER_FP32, 4},
    {"c10::BFloat16", NUMBER_BF16, 2},
    {"c10::Half", NUMBER_FP16, 2},
    {"double", NUMBER_FP64, 8},
    {"c10::Float8", NUMBER_FP8, 1, .is_prefix = true},
    {"c10::Float4", NUMBER_FP4, 1, .is_prefix = true}, // an element is a pair
    {"signed char", NUMBER_INT8, 1},
    {"unsigned char", NUMBER_INT8, 1},
    {"bool", NUMBER_OTHER, 1},
    {"short", NUMBER_OTHER, 2, .is_prefix = true},
    {"int", NUMBER_OTHER, 4},
    {"unsigned int", NUMBER_OTHER, 4},
    {"long", NUMBER_OTHER, 8, .is_prefix = true},
    {"__int64", NUMBER_OTHER, 8},
    {"c10::complex<float>", NUMBER_OTHER, 8},
    {"c10::complex<double>", NUMBER_OTHER, 16},
};

static const struct element_type *find_element_type(struct text name) {
    for (const struct element_type *known = element_types;
         known < element_types + COUNT_OF(element_types); known++) {
        if (known->is_prefix ? text_starts_with(name, text_of(known->name))
                             : text_is(name, known->name)) {
            return known;
        }
    }
    return NULL;
}

// A text that is no array has no items.
static struct json_items items_of_text(struct text text) {
    bool is_array = text_starts_with(text, TEXT("[")) && text_ends_with(text, TEXT("]"));
    return json_items_of(&(struct json_value){.bytes = text.bytes,
                                              .length = (uint32_t)text.length,
                                              .type = is_array ? JSON_ARRAY : JSON_ABSENT});
}

static struct json_items items_of_argument(const struct trace *trace, uint32_t list,
                                           enum operator_key key) {
    const struct argument *found = trace_find_argument(
        trace, list, strings_find(&trace->strings, text_of(operator_key_name(key))));
    return items_of_text(found && found->type != ARGUMENT_INTEGER
                             ? trace_text(trace, (string_id)found->value)
                             : TEXT(""));
}

static bool read_shape(const struct json_value *shape, struct operator_input *input) {
    input->rank = 0;
    input->elements = 1;
    for (struct json_items sizes = json_items_of(shape); json_items_next(&sizes);) {
        int64_t size = parse_count(json_source_text(&sizes.value));
        if (size == UNKNOWN || input->rank == MOST_DIMENSIONS) {
            return false;
        }
        input->sizes[input->rank++] = size;
        input->elements *= (double)size;
    }
    return shape->type == JSON_ARRAY;
}

// A long list is recorded as an empty one.
static double count_list_elements(const struct json_value *shapes) {
    double elements = NAN;
    for (struct json_items items = json_items_of(shapes); json_items_next(&items);) {
        struct operator_input member;
        if (!read_shape(&items.value, &member)) {
            return NAN;
        }
        elements = (isnan(elements) ? 0 : elements) + member.elements;
    }
    return elements;
}

static struct operator_input read_input(const struct json_value *shape, struct text type_name,
                                        struct text value) {
    struct operator_input input = {.value = value};
    const struct element_type *type = find_element_type(type_name);
    if (text_is(type_name, "TensorList")) {
        input.form = INPUT_TENSOR_LIST;
        input.elements = count_list_elements(shape);
    } else if (EQUALS_ANY(type_name, "Scalar", "Int", "Double", "Bool")) {
        input.form = INPUT_SCALAR;
    } else if (!read_shape(shape, &input)) {
        input = (struct operator_input){.form = INPUT_UNREADABLE, .value = value};
    } else if (type || input.rank > 0) {
        input.form = INPUT_TENSOR;
        input.type = type ? type->type : NUMBER_UNKNOWN;
        input.element_bytes = type ? type->bytes : 0;
    }
    return input;
}

static struct text take_text(struct json_items *items) {
    return json_items_next(items) ? json_source_text(&items->value) : TEXT("");
}

bool operator_inputs_parse(const struct trace *trace, uint32_t arguments,
                           struct operator_inputs *inputs) {
    struct json_items shapes = items_of_argument(trace, arguments, OPERATOR_SHAPES);
    struct json_items types = items_of_argument(trace, arguments, OPERATOR_TYPES);
    struct json_items values = items_of_argument(trace, arguments, OPERATOR_VALUES);
    for (inputs->count = 0; inputs->count < MOST_INPUTS && json_items_next(&shapes);) {
        struct text type = take_text(&types);
        inputs->items[inputs->count++] = read_input(&shapes.value, type, take_text(&values));
    }
    return inputs->count > 0;
}

const struct operator_input *input_at(const struct operator_inputs *inputs, size_t place) {
    static const struct operator_input absent = {.value = {""}};
    return place >= 1 && place <= inputs->count ? &inputs->items[place - 1] : &absent;
}

int64_t input_number(const struct operator_input *input, size_t index) {
    struct text word = input->value;
    size_t count = 0;
    for (struct json_items items = items_of_text(input->value);
         count <= index && json_items_next(&items); count++) {
        word = json_source_text(&items.value);
    }
    if (count > 1 && count <= index) {
        return UNKNOWN;
    }
    int64_t number;
    return text_is(word, "True")                                             ? 1
           : text_is(word, "False")                                          ? 0
           : decimal_parse_integer(without_suffix(word, TEXT(".")), &number) ? number
                                                                             : UNKNOWN;
}

// Its first template argument is the type, or in later releases an opaque one of the same size.
int kernel_element_bytes(struct text name) {
    const char *opaque = text_find(name, TEXT("OpaqueType<"));
    const char *start = opaque ? opaque + strlen("OpaqueType") : text_find(name, TEXT("<"));
    if (!start) {
        return 0;
    }
    struct text rest = text_between(start + 1, text_end(name));
    if (opaque) {
        int64_t bytes = parse_count(leading_digits(rest));
        return bytes > 0 && bytes <= 16 ? (int)bytes : 0;
    }
    const struct element_type *type = find_element_type(take_until(&rest, ','));
    return type ? type->bytes : 0;
}
