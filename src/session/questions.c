// Every question, in the order in which help lists them.
#include "session/session.h"

#define EACH_QUESTION(DO)                                                                          \
    DO(summary)                                                                                    \
    DO(check)                                                                                      \
    DO(top)                                                                                        \
    DO(tree)                                                                                       \
    DO(gpu)                                                                                        \
    DO(frames)                                                                                     \
    DO(memory)                                                                                     \
    DO(values)                                                                                     \
    DO(waves)                                                                                      \
    DO(ranks)                                                                                      \
    DO(path)                                                                                       \
    DO(diff)                                                                                       \
    DO(sql)                                                                                        \
    DO(dump)

#define DECLARE(name) extern const struct question name##_question;
#define LIST(name) &name##_question,

EACH_QUESTION(DECLARE)

const struct question *const questions[] = {EACH_QUESTION(LIST) NULL};

const struct question *questions_find(const char *name) {
    const struct question *const *question = questions;
    while (*question && strcmp((*question)->usage.name, name) != 0) {
        question++;
    }
    return *question;
}
