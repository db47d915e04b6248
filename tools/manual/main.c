// Prints the man page or one of the completions, given the name of its file.
#include "manual.h"

static const struct {
    const char *name;
    void (*write)(void);
} products[] = {
    {"weft.1", manual_write_page},
    {"weft.bash", manual_write_bash},
    {"_weft", manual_write_zsh},
    {"weft.fish", manual_write_fish},
};

static void write_product(void *index) {
    products[*(size_t *)index].write();
}

int main(int count, char **arguments) {
    for (size_t index = 0; count == 2 && index < COUNT_OF(products); index++) {
        if (strcmp(arguments[1], products[index].name) == 0) {
            struct budget budget = {0};
            struct scope *scope = scope_create(&budget);
            bool is_written = scope && scope_run(scope, write_product, &index);
            scope_destroy(scope);
            return is_written && fclose(stdout) == 0 ? EXIT_DONE : EXIT_UNUSABLE;
        }
    }
    fputs("Usage: weft-manual weft.1|weft.bash|_weft|weft.fish\n", stderr);
    return EXIT_UNUSABLE;
}
