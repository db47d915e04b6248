#include "cli/browser.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/platform.h"
#include "base/scope.h"
#include "cli/console.h"

void browser_open(const char *place) {
    const char *chosen = getenv("BROWSER");
    const char *program = chosen && chosen[0] ? chosen : PLATFORM_OPENER;
    // A browser that kept our output open would keep a pipe's reader waiting.
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    char *const words[] = {(char *)program, (char *)place, NULL};
    int failure = posix_spawnp(&(pid_t){0}, program, &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) {
        console_say(text_printf("cannot run %s: %s; set BROWSER, or open %s yourself.", program,
                                strerror(failure), place));
    }
}

static void remove_page(void *path) {
    unlink(path);
}

void browser_open_privately(const char *address) {
    const char *folder = getenv("TMPDIR");
    struct buffer page = {0};
    buffer_printf(&page, "%s/weft-XXXXXX.html", folder && folder[0] == '/' ? folder : P_tmpdir);
    struct handle *removal = handle_create(remove_page);
    int descriptor = mkstemps(page.bytes, (int)strlen(".html"));
    removal->object = descriptor >= 0 ? page.bytes : NULL;
    if (descriptor >= 0 &&
        dprintf(descriptor,
                "<!doctype html>\n<meta charset=\"utf-8\">\n<title>weft</title>\n"
                "<meta http-equiv=\"refresh\" content=\"0;url=%s\">\n"
                "<a href=\"%s\">Open the report</a>\n",
                address, address) > 0) {
        browser_open(page.bytes);
    } else {
        console_say(
            text_printf("cannot write a page for the browser: %s; open the address yourself.",
                        strerror(errno)));
    }
    if (descriptor >= 0) {
        close(descriptor);
    }
}
