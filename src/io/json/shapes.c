#include "io/json/shapes.h"

#include "base/memory.h"
#include "io/json/number.h"
#include "io/json/vector.h"

#ifdef VECTOR_SIZE

#include "io/json/form.h"

#define VECTOR_FUNCTION static VECTOR_TARGET __attribute__((noinline))

enum {
    MAX_STEPS = 4096,      // when they run out, all are forgotten
    MAX_ALTERNATIVES = 48, // tried before a stretch is learnt anew
    STEP_TEXT_SIZE = 2 * VECTOR_SIZE,
};

enum action {
    READ_VALUE,
    OPEN_PARENT,
    CLOSE_PARENT,
    CLOSE_RECORD,
};

struct shape_step {
    char text[STEP_TEXT_SIZE];
    struct shape_step *next;        // the likeliest step after this one
    struct shape_step *alternative; // what to try if this one does not match
    uint64_t ignored;               // a bit for each byte of `text` beyond its length
    uint32_t length;
    uint8_t action;
    uint8_t field;
    uint8_t parent;   // the object that the next step is in
    bool is_opener;   // no comma comes next
    struct form form; // of its value
};

struct json_shapes {
    const struct json_schema *schema;
    struct shape_step root;
    struct shape_step unlearnt; // for a stretch too long to keep
    struct json_scanner plain;
    bool has_used_plain;
    size_t step_count;
    struct shape_step steps[MAX_STEPS];
};

static void forget(struct json_shapes *shapes) {
    shapes->root = (struct shape_step){.is_opener = true};
    shapes->step_count = 0;
}

struct json_shapes *json_shapes_create(const struct json_schema *schema) {
    if (!vector_is_supported()) {
        return NULL;
    }
    struct json_shapes *shapes = memory_allocate(1, sizeof *shapes);
    shapes->schema = schema;
    forget(shapes);
    return shapes;
}

VECTOR_INLINE const char *skip_space(const char *at) {
    while (json_is_space(*at)) {
        at++;
    }
    return at;
}

// The chunk's zero padding stops it at the latest.
VECTOR_INLINE const char *find_string_stop(const char *at) {
    for (;; at += VECTOR_SIZE) {
        uint32_t stops = vector_string_stop_bits(at);
        if (stops) {
            return at + vector_first_bit(stops);
        }
    }
}

// Returns the value that follows a key of printable ASCII and its colon, or NULL.
VECTOR_INLINE const char *skip_key(const char *at, struct text *key) {
    if (*at != '"') {
        return NULL;
    }
    const char *end = find_string_stop(at + 1);
    if (*end != '"') {
        return NULL;
    }
    *key = text_between(at + 1, end);
    at = skip_space(end + 1);
    return *at == ':' ? skip_space(at + 1) : NULL;
}

// Reads the stretch after `previous` as strict JSON, and returns its end or NULL.
VECTOR_FUNCTION const char *read_stretch(const struct json_schema *schema,
                                         const struct shape_step *previous, const char *at,
                                         struct shape_step *step) {
    at = skip_space(at);
    if (*at == '}') {
        *step = (struct shape_step){.action = previous->parent ? CLOSE_PARENT : CLOSE_RECORD,
                                    .field = previous->parent};
        return at + 1;
    }
    if (!previous->is_opener && *at++ != ',') {
        return NULL;
    }
    struct text key;
    at = skip_key(skip_space(at), &key);
    if (!at) {
        return NULL;
    }
    uint8_t field = (uint8_t)json_schema_find(schema, previous->parent, key);
    if (*at == '{' && json_schema_is_parent(schema, field)) {
        *step = (struct shape_step){
            .action = OPEN_PARENT, .field = field, .parent = field, .is_opener = true};
        return at + 1;
    }
    *step = (struct shape_step){.action = READ_VALUE, .field = field, .parent = previous->parent};
    // With another kind of value in a parent's place, the step would also match its object.
    return json_schema_is_parent(schema, field) ? NULL : at;
}

VECTOR_FUNCTION struct shape_step *learn_step(struct json_shapes *shapes,
                                              struct shape_step *previous, const char *at) {
    struct shape_step step;
    const char *end = read_stretch(shapes->schema, previous, at, &step);
    // The space before a value may have been cut short by the chunk's end.
    if (!end || (step.action == READ_VALUE && *end == '\0')) {
        return NULL;
    }
    step.length = (uint32_t)(end - at);
    if (step.length >= STEP_TEXT_SIZE || previous == &shapes->unlearnt) {
        shapes->unlearnt = step;
        return &shapes->unlearnt;
    }
    if (shapes->step_count == MAX_STEPS) {
        forget(shapes);
        return NULL;
    }
    memcpy(step.text, at, step.length);
    step.ignored = UINT64_MAX << step.length;
    step.alternative = previous->next;
    shapes->steps[shapes->step_count] = step;
    return previous->next = &shapes->steps[shapes->step_count++];
}

VECTOR_INLINE bool matches(const struct shape_step *step, const char *at) {
    if ((vector_equal_bits(at, step->text) | (uint32_t)step->ignored) != UINT32_MAX) {
        return false;
    }
    return step->length <= VECTOR_SIZE ||
           (vector_equal_bits(at + VECTOR_SIZE, step->text + VECTOR_SIZE) |
            (uint32_t)(step->ignored >> VECTOR_SIZE)) == UINT32_MAX;
}

// The likeliest step did not match. One found far down the list moves to its front.
VECTOR_FUNCTION struct shape_step *find_other_step(struct json_shapes *shapes,
                                                   struct shape_step *previous, const char *at) {
    struct shape_step *before = previous->next;
    for (int tried = 1; before && before->alternative && tried < MAX_ALTERNATIVES; tried++) {
        struct shape_step *step = before->alternative;
        if (matches(step, at)) {
            if (tried > 1) {
                before->alternative = step->alternative;
                step->alternative = previous->next;
                previous->next = step;
            }
            return step;
        }
        before = step;
    }
    return learn_step(shapes, previous, at);
}

// Returns the end of an unsigned number without an exponent, or NULL for anything else.
VECTOR_INLINE const char *scan_number(const char *at, struct json_value *value) {
    uint32_t stops = ~vector_digit_bits(at);
    unsigned whole = vector_first_bit(stops);
    unsigned length = whole;
    if (at[whole] == '.') {
        length = vector_first_bit(stops & (stops - 1));
    }
    if (whole - 1 >= JSON_FAST_DIGITS || length == whole + 1 || length == VECTOR_SIZE ||
        (at[0] == '0' && whole > 1) || (at[length] | 0x20) == 'e') {
        return NULL;
    }
    *value = (struct json_value){at, length, JSON_NUMBER, .whole_digits = (uint8_t)whole};
    return at + length;
}

// Returns the end of a simple string or number, or NULL for anything else.
VECTOR_INLINE const char *scan_simple_value(const char *at, struct json_value *value) {
    if (*at != '"') {
        return scan_number(at, value);
    }
    const char *end = find_string_stop(at + 1);
    *value = (struct json_value){at + 1, (uint32_t)(end - at - 1), .type = JSON_STRING};
    return *end == '"' ? end + 1 : NULL;
}

VECTOR_FUNCTION const char *scan_unusual_value(struct json_shapes *shapes, struct text input,
                                               const char *at, unsigned depth,
                                               struct json_value *value);

// Checks a strictly valid object or array that the schema does not look into.
VECTOR_FUNCTION const char *skip_container(struct json_shapes *shapes, struct text input,
                                           const char *at, unsigned depth) {
    char closer = *at == '{' ? '}' : ']';
    at = skip_space(at + 1);
    if (*at == closer) {
        return at + 1;
    }
    for (;; at = skip_space(at + 1)) {
        struct text key;
        struct json_value item;
        if (closer == '}' && !(at = skip_key(at, &key))) {
            return NULL;
        }
        const char *end = scan_simple_value(at, &item);
        if (!end && !(end = scan_unusual_value(shapes, input, at, depth, &item))) {
            return NULL;
        }
        at = skip_space(end);
        if (*at != ',') {
            return *at == closer ? at + 1 : NULL;
        }
    }
}

VECTOR_FUNCTION const char *scan_unusual_value(struct json_shapes *shapes, struct text input,
                                               const char *at, unsigned depth,
                                               struct json_value *value) {
    if (*at == '{' || *at == '[') {
        const char *end =
            depth < JSON_MAX_DEPTH ? skip_container(shapes, input, at, depth + 1) : NULL;
        *value = (struct json_value){at, (uint32_t)(end ? end - at : 0),
                                     *at == '{' ? JSON_OBJECT : JSON_ARRAY, .spelling = JSON_RAW};
        return end;
    }
    if (json_is_space(*at)) {
        // The step was learnt from a record with less space here.
        at = skip_space(at);
        const char *end = scan_simple_value(at, value);
        return end ? end : scan_unusual_value(shapes, input, at, depth, value);
    }
    if (!shapes->has_used_plain) {
        shapes->plain = (struct json_scanner){.end = text_end(input)};
        shapes->has_used_plain = true;
    }
    shapes->plain.at = at;
    bool is_scanned = json_scan_value(&shapes->plain, '}', value);
    return is_scanned && value->type != JSON_BARE_WORD ? shapes->plain.at : NULL;
}

VECTOR_INLINE const char *scan_value(struct json_shapes *shapes, struct text input, const char *at,
                                     struct form *form, struct json_value *value) {
    if (form_fits(form, at)) {
        *value = form->value;
        value->bytes = at;
        return at + form->value.length;
    }
    const char *end = scan_simple_value(at, value);
    if (!end) {
        return scan_unusual_value(shapes, input, at, 0, value);
    }
    if (*at != '"') {
        form_observe(form, value);
    }
    return end;
}

VECTOR_INLINE bool finish_record(struct json_shapes *shapes, struct text input, const char *end,
                                 struct json_record *record) {
    record->end = end;
    record->is_repaired = false;
    if (shapes->has_used_plain) {
        json_record_set_repairs(record, &shapes->plain);
    }
    return (size_t)(end - input.bytes) <= JSON_MAX_RECORD_BYTES;
}

VECTOR_TARGET bool json_shapes_scan(struct json_shapes *shapes, struct text input,
                                    struct json_record *record) {
    shapes->has_used_plain = false;
    uint64_t present = 0;
    const char *at = input.bytes + 1;
    for (struct shape_step *previous = &shapes->root, *step;; previous = step) {
        step = previous->next;
        if (!(step && matches(step, at)) && !(step = find_other_step(shapes, previous, at))) {
            return false;
        }
        at += step->length;
        struct json_value *value = &record->values[step->field];
        if (step->action == READ_VALUE) {
            if (!(at = scan_value(shapes, input, at, &step->form, value))) {
                return false;
            }
        } else if (step->action == OPEN_PARENT) {
            *value = (struct json_value){at - 1, 0, JSON_OBJECT, .spelling = JSON_RAW};
        } else if (step->action == CLOSE_PARENT) {
            value->length = (uint32_t)(at - value->bytes);
        } else {
            record->present = present;
            return finish_record(shapes, input, at, record);
        }
        present |= (uint64_t)1 << step->field;
    }
}

#else

struct json_shapes *json_shapes_create(const struct json_schema *schema) {
    (void)schema;
    return NULL;
}

bool json_shapes_scan(struct json_shapes *shapes, struct text input, struct json_record *record) {
    (void)shapes, (void)input, (void)record;
    return false;
}

#endif
