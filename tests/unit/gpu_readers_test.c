// What the readers of GPU profilers' files make of names, and what they keep out of a trace.
#include <sqlite3.h>

#include "read/gpu/names.h"
#include "support/testing.h"

static void check_text(struct text actual, const char *expected) {
    if (!text_is(actual, expected)) {
        fail_msg("\"%.*s\" is not \"%s\"", (int)actual.length, actual.bytes, expected);
    }
}

TEST(a_signature_is_cut_to_its_function_and_other_names_stay) {
    static const char *const names[][2] = {
        {"void a::(anonymous namespace)::b<c<int>, d(int)::{lambda()#1}>(e<(f)0>, int)", "b"},
        {"transpose(int*, int) [clone .kd]", "transpose"},
        {"void fill<float>(float*)", "fill"},
        {"triton_poi_fused_0.kd", "triton_poi_fused_0"},
        {"Kokkos::View::initialization", "Kokkos::View::initialization"},
        {"first pass (coarse)", "first pass (coarse)"},
        {"unmatched)", "unmatched)"},
        {"(int)", "(int)"},
    };
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        check_text(short_kernel_name(text_of(names[index][0])), names[index][1]);
    }
}

TEST(only_a_runtime_version_is_taken_from_a_call) {
    check_text(unversioned_call_name(TEXT("cudaGetInfo_v2_v11030")), "cudaGetInfo_v2");
    check_text(unversioned_call_name(TEXT("cuMemAlloc_v2")), "cuMemAlloc_v2");
    check_text(unversioned_call_name(TEXT("7000")), "7000");
}

// Runs a fixture's SQL in memory, and loads the database with all its arguments.
static struct trace load_script(const char *path) {
    struct error error;
    struct stream *script = stream_open(path, &error);
    assert_non_null(script);
    struct buffer sql = {0};
    buffer_append(&sql, stream_peek(script, HEAD_SIZE));
    stream_close(script);
    sqlite3 *connection;
    assert_int_equal(sqlite3_open(":memory:", &connection), SQLITE_OK);
    assert_int_equal(sqlite3_exec(connection, sql.bytes, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_int64 size;
    unsigned char *image = sqlite3_serialize(connection, "main", &size, 0);
    struct trace trace = load_text((struct text){(const char *)image, (size_t)size});
    sqlite3_free(image);
    sqlite3_close(connection);
    buffer_free(&sql);
    return trace;
}

// Whatever is not among a trace's strings cannot reach a report or an export.
TEST(environments_command_lines_and_other_processes_stay_out_of_the_trace) {
    static const char *const paths[] = {"tests/fixtures/gpu/nsight.sql",
                                        "tests/fixtures/gpu/rocpd.sql"};
    for (size_t index = 0; index < COUNT_OF(paths); index++) {
        struct trace trace = load_script(paths[index]);
        assert_int_not_equal(strings_find(&trace.strings, TEXT("full name")), NO_INDEX);
        for (string_id id = 0; id < strings_count(&trace.strings); id++) {
            assert_null(text_find(trace_text(&trace, id), TEXT("hunter2")));
            assert_null(text_find(trace_text(&trace, id), TEXT("bystander")));
        }
        trace_free(&trace);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_signature_is_cut_to_its_function_and_other_names_stay),
        cmocka_unit_test(only_a_runtime_version_is_taken_from_a_call),
        cmocka_unit_test(environments_command_lines_and_other_processes_stay_out_of_the_trace),
    };
    return RUN_TESTS(tests);
}
