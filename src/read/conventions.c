#include "read/conventions.h"

#include <strings.h>

#include "base/decimal.h"
#include "model/exchange.h"

bool names_environment(const char *key) {
    static const char *const names[] = {"env",
                                        "envs",
                                        "envp",
                                        "environ",
                                        "environment",
                                        "env_vars",
                                        "environment_variables",
                                        "environmentVariables",
                                        "envVars",
                                        "client_env",
                                        "Environment Variables"};
    // This is asked of every argument, and two letters rule out nearly all.
    bool may_match = (key[0] | 0x20) == 'e' ? (key[1] | 0x20) == 'n'
                                            : (key[0] | 0x20) == 'c' && (key[1] | 0x20) == 'l';
    for (size_t index = 0; may_match && index < COUNT_OF(names); index++) {
        if (strcasecmp(key, names[index]) == 0) {
            return true;
        }
    }
    return false;
}

uint32_t event_label(struct builder *builder, struct label label) {
    struct text name = builder_text(builder, label.name);
    label.name = name.length > 0 ? label.name : builder_string(builder, TEXT(NO_NAME));
    uint32_t index = builder_label(builder, label);
    int64_t step;
    if (span_kind_side(label.kind) == SIDE_HOST && text_starts_with(name, TEXT(STEP_PREFIX)) &&
        decimal_parse_integer(text_from(name, strlen(STEP_PREFIX)), &step)) {
        builder_mark_step(builder, index, step);
    }
    return index;
}
