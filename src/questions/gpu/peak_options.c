#include "questions/gpu/peak_options.h"

#include <ctype.h>
#include <strings.h>

#include "base/decimal.h"

// No GPU is as slow as this, so a smaller rate has lost its prefix.
#define LEAST_RATE 1000000

// Syntax: a rate in an option, such as 989e12, 989T or "989 TFLOP/s". It is 0 if it is none.
static double parse_rate(const char *text, const char *unit) {
    static const char prefixes[] = "GTP";
    struct text digits = {text, strspn(text, "0123456789.eE+")};
    const char *rest = text_trim(text_from(text_of(text), digits.length)).bytes;
    const char *prefix = rest[0] ? strchr(prefixes, toupper((unsigned char)rest[0])) : NULL;
    rest += prefix != NULL;
    rest += strncasecmp(rest, unit, strlen(unit)) == 0 ? strlen(unit) : 0;
    int64_t rate;
    bool is_rate =
        (!rest[0] || strcmp(rest, "/s") == 0 || strcasecmp(rest, "s") == 0) &&
        decimal_parse(digits, prefix ? 9 + 3 * (int)(prefix - prefixes) : 0, &rate) == DECIMAL_OK;
    return is_rate && rate >= LEAST_RATE ? (double)rate : 0;
}

// A rate without a type is that of every type that has none of its own.
static bool parse_flops(const char *text, struct peak_overrides *overrides, struct error *error) {
    const char *equals = strchr(text, '=');
    enum number_type type = equals ? NUMBER_FP64 : NUMBER_UNKNOWN;
    while (equals && type < NUMBER_OTHER &&
           !text_is(text_between(text, equals), number_type_names[type])) {
        type++;
    }
    if (type == NUMBER_OTHER) {
        return error_set(error,
                         "--peak-flops takes the type fp64, fp32, tf32, fp16, bf16, fp8, fp4 or "
                         "int8, not \"%.*s\".",
                         (int)(equals - text), text);
    }
    overrides->flops_per_second[type] = parse_rate(equals ? equals + 1 : text, "flop");
    return overrides->flops_per_second[type] > 0 ||
           error_set(error, "--peak-flops takes a rate such as 989T or fp8=1.98P, not \"%s\".",
                     text);
}

bool peak_overrides_parse(const struct request *request, struct peak_overrides *overrides,
                          struct error *error) {
    *overrides = (struct peak_overrides){.model = request_text(request, "gpu-model")};
    if (overrides->model && !gpu_peaks_of(text_of(overrides->model)).name) {
        return error_set(error,
                         "weft has no peaks for \"%s\". Name its variant, as in \"H100 SXM\" or "
                         "\"A100 40GB\", or give --peak-flops and --peak-bandwidth.",
                         overrides->model);
    }
    word_array rates = request_all_texts(request, "peak-flops");
    for (size_t index = 0; index < rates.count; index++) {
        if (!parse_flops(rates.items[index], overrides, error)) {
            return false;
        }
    }
    const char *bandwidth = request_text(request, "peak-bandwidth");
    overrides->bytes_per_second = bandwidth ? parse_rate(bandwidth, "b") : 0;
    return !bandwidth || overrides->bytes_per_second > 0 ||
           error_set(error, "--peak-bandwidth takes a rate such as 3.35TB/s, not \"%s\".",
                     bandwidth);
}

struct gpu_peaks peaks_find(struct text model, const struct peak_overrides *overrides) {
    struct gpu_peaks peaks = gpu_peaks_of(overrides->model ? text_of(overrides->model) : model);
    const double *given = overrides->flops_per_second;
    for (enum number_type type = 0; type < NUMBER_TYPE_COUNT; type++) {
        double rate = given[type] > 0 ? given[type] : given[NUMBER_UNKNOWN];
        peaks.flops_per_second[type] = rate > 0 ? rate : peaks.flops_per_second[type];
    }
    if (overrides->bytes_per_second > 0) {
        peaks.bytes_per_second = overrides->bytes_per_second;
    }
    return peaks;
}
