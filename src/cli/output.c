#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/folder.h"

enum {
    MOST_LINKS = 40,
    COPY_SIZE = 64 << 10,
};

// The temporary file, which is global so that a signal handler can remove it.
static const char *_Atomic unfinished_path;

bool output_abandon(void) {
    const char *path = atomic_exchange(&unfinished_path, NULL);
    return path && unlink(path) == 0;
}

static bool fail(struct output *output, struct error *error) {
    error_set(error, "cannot write %s: %s.", output->path, strerror(errno));
    output_abandon();
    return false;
}

static bool is_descriptor_link(const char *path) {
    struct stat link, descriptors;
    return lstat(path, &link) == 0 && S_ISLNK(link.st_mode) && stat("/dev/fd", &descriptors) == 0 &&
           link.st_dev == descriptors.st_dev;
}

bool output_follow_links(const char *path, struct buffer *destination) {
    buffer_printf(destination, "%s", path);
    for (int links = 0; links < MOST_LINKS; links++) {
        if (is_descriptor_link(destination->bytes)) {
            return true;
        }
        char target[PATH_MAX] = "";
        if (readlink(destination->bytes, target, sizeof target - 1) < 0) {
            break;
        }
        destination->length =
            target[0] == '/' ? 0
                             : (size_t)(path_base_name(destination->bytes) - destination->bytes);
        buffer_printf(destination, "%s", target);
    }
    return false;
}

bool output_check_writable(const char *path, struct error *error) {
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && S_ISREG(status.st_mode) && !(status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH))) {
        return error_set(error, "cannot write %s: it is read-only.", path);
    }
    return (exists ? access(path, W_OK) == 0 : errno == ENOENT) ||
           error_set(error, "cannot write %s: %s.", path, strerror(errno));
}

// Opening the name again would empty the file behind it, or write at a position of its own. That
// leaves appending as the only safe way into another process's descriptor.
static FILE *open_descriptor(const char *path) {
    int number = (int)strtol(path_base_name(path), NULL, 10);
    struct stat named, own;
    if (stat(path, &named) != 0 || fstat(number, &own) != 0 || named.st_dev != own.st_dev ||
        named.st_ino != own.st_ino) {
        return fopen(path, "ae");
    }
    if ((fcntl(number, F_GETFL) & O_ACCMODE) == O_RDONLY) {
        errno = EBADF;
        return NULL;
    }
    return fdopen(fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), "w");
}

// mkstemp makes a file that only its owner can read.
static mode_t ordinary_file_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

// The name is short, since the destination's may be as long as a name can be.
static int create_in(struct output *output, struct text folder) {
    output->unfinished.length = 0;
    buffer_append(&output->unfinished, folder);
    buffer_append(&output->unfinished, TEXT(".weft-XXXXXX"));
    int descriptor = mkstemp(output->unfinished.bytes);
    unfinished_path = descriptor < 0 ? NULL : output->unfinished.bytes;
    return descriptor;
}

// A new file cannot stand in for one that has other names, or an owner that it cannot be given, or
// a folder that is closed to new files.
static FILE *create_unfinished(struct output *output, const struct stat *earlier) {
    const char *path = output->destination.bytes;
    int descriptor = create_in(output, text_between(path, path_base_name(path)));
    if (descriptor < 0 && earlier && errno == EACCES) {
        output->is_copied = true;
        descriptor = create_in(output, TEXT(P_tmpdir "/"));
    }
    if (descriptor < 0) {
        return NULL;
    }
    output->is_copied |= earlier && (earlier->st_nlink > 1 ||
                                     fchown(descriptor, earlier->st_uid, earlier->st_gid) != 0);
    if (!output->is_copied) {
        fchmod(descriptor, earlier ? earlier->st_mode & 0777 : ordinary_file_mode());
    }
    return fdopen(descriptor, "w");
}

bool output_open(struct output *output, const char *path, struct error *error) {
    if (!path || strcmp(path, "-") == 0) {
        *output = (struct output){.file = stdout, .path = "standard output"};
        return true;
    }
    *output = (struct output){.path = path};
    struct stat status;
    if (output_follow_links(path, &output->destination)) {
        output->file = open_descriptor(output->destination.bytes);
    } else if (!output_check_writable(path, error)) {
        return false;
    } else if (stat(path, &status) != 0) {
        output->file = create_unfinished(output, NULL);
    } else if (S_ISREG(status.st_mode)) {
        output->file = create_unfinished(output, &status);
    } else {
        output->file = fopen(path, "w"); // renaming over /dev/null or a pipe would destroy it
    }
    return output->file || fail(output, error);
}

// Room is reserved before a byte changes, so that a full disk leaves the earlier contents.
static bool copy_contents(int from, int to) {
    struct stat source, earlier;
    if (fstat(from, &source) != 0 || fstat(to, &earlier) != 0) {
        return false;
    }
    off_t growth = source.st_size - earlier.st_size;
    int failure = growth > 0 ? posix_fallocate(to, earlier.st_size, growth) : 0;
    if (failure) {
        errno = ftruncate(to, earlier.st_size) == 0 ? failure : errno;
        return false;
    }
    char bytes[COPY_SIZE];
    ssize_t count;
    do {
        count = read(from, bytes, sizeof bytes);
    } while (count > 0 && write(to, bytes, (size_t)count) == count);
    return count == 0 && ftruncate(to, source.st_size) == 0;
}

// An interrupt waits for the end of the copy.
static bool copy_into_place(const struct output *output) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    int from = open(output->unfinished.bytes, O_RDONLY | O_CLOEXEC);
    int to = from < 0 ? -1 : open(output->destination.bytes, O_WRONLY | O_CLOEXEC);
    bool is_copied = to >= 0 && copy_contents(from, to);
    if (to >= 0 && close(to) != 0) {
        is_copied = false;
    }
    if (from >= 0) {
        close(from);
    }
    if (is_copied) {
        output_abandon();
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return is_copied;
}

// A file that is mounted on its own, as into a container, is too busy to be renamed over.
static bool put_in_place(const struct output *output) {
    if (!output->is_copied && rename(output->unfinished.bytes, output->destination.bytes) == 0) {
        return true;
    }
    return (output->is_copied || errno == EBUSY) && copy_into_place(output);
}

bool output_close(struct output *output, struct error *error) {
    bool is_written = fflush(output->file) == 0 && !ferror(output->file);
    if (output->file != stdout && fclose(output->file) != 0) {
        is_written = false;
    }
    if (!is_written || (output->unfinished.length && !put_in_place(output))) {
        return fail(output, error);
    }
    unfinished_path = NULL;
    return true;
}

void output_discard(struct output *output) {
    if (output->file != stdout) {
        fclose(output->file);
    }
    output_abandon();
}

bool output_check_database(const char *path, struct error *error) {
    static const char *const endings[] = {"-wal", "-journal"};
    for (size_t index = 0; path && index < COUNT_OF(endings); index++) {
        struct buffer journal = {0};
        output_follow_links(path, &journal);
        buffer_append(&journal, text_of(endings[index]));
        char first = 0;
        path_read_start(journal.bytes, &first, 1);
        if (first) {
            return error_set(error,
                             "cannot write %s: %s holds changes to it; close the program "
                             "that has it open, or choose another name.",
                             path, journal.bytes);
        }
    }
    return true;
}
