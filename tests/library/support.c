#include "support.h"

#include <dirent.h>
#include <stdlib.h>

char *ask_for_text(weft_session *session, const char *question, const char *const *words,
                   struct weft_error *error) {
    weft_answer *answer = weft_session_ask(session, question, words, error);
    char *text = NULL;
    size_t length;
    struct weft_output output = {.file = open_memstream(&text, &length)};
    bool is_written = answer && weft_answer_write(answer, &output, error);
    fclose(output.file);
    weft_answer_free(answer);
    if (!is_written) {
        free(text);
        return NULL;
    }
    return text;
}

char *ask_once(const char *path, unsigned jobs, const char *question, const char *const *words) {
    weft_session *session =
        weft_session_open(WORDS(path), &(struct weft_settings){.jobs = jobs}, NULL);
    char *text = ask_for_text(session, question, words, NULL);
    weft_session_close(session);
    return text;
}

int count_descriptors(void) {
    DIR *folder = opendir("/proc/self/fd");
    int count = 0;
    while (readdir(folder)) {
        count++;
    }
    closedir(folder);
    return count;
}
