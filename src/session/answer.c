// An answer's verdict, and its ways out as text.
#include <errno.h>

#include "session/session.h"

#define DEFAULT_WIDTH 120

struct weft_verdict weft_answer_verdict(const weft_answer *answer) {
    return answer->answer.verdict;
}

struct answer_writing {
    const struct weft_answer *answer;
    const struct weft_output *output;
};

static enum weft_status write_answer(void *context, struct error *error) {
    const struct answer_writing *writing = context;
    const struct weft_output *output = writing->output;
    struct buffer text = {0};
    struct destination destination = {
        .terminal = {.out = &text,
                     .width = output->width ? output->width : DEFAULT_WIDTH,
                     .has_colour = output->has_colour,
                     .is_shown = output->is_terminal},
        .file = output->file,
        .path = output->path,
        .name = output->name ? output->name : output->path};
    if (!question_write(writing->answer->question, &writing->answer->answer, destination, error)) {
        return WEFT_CANNOT_ANSWER;
    }
    fwrite(buffer_text(&text).bytes, 1, text.length, output->file);
    if (fflush(output->file) != 0 || ferror(output->file)) {
        error_set(error, "cannot write the answer: %s.", strerror(errno));
        return WEFT_CANNOT_WRITE;
    }
    return WEFT_OK;
}

bool weft_answer_write(weft_answer *answer, const struct weft_output *output,
                       struct weft_error *error) {
    struct scope *scope = scope_create(&answer->session->budget);
    struct answer_writing writing = {.answer = answer, .output = output};
    bool is_written = session_run(answer->session, scope, write_answer, &writing, error);
    scope_destroy(scope);
    return is_written;
}
