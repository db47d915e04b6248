// What the library's tests share. Nothing here fails a test, so any thread may call it.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <weft/analysis.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

// Asks, and returns all that the answer writes, or NULL on failure. Release it with free.
char *ask_for_text(weft_session *session, const char *question, const char *const *words,
                   struct weft_error *error);

// The same in a session of its own.
char *ask_once(const char *path, unsigned jobs, const char *question, const char *const *words);

int count_descriptors(void);
