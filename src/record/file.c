#include "record/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "record/chunks.h"
#include "record/platform.h"

enum {
    MOST_LINKS = 40,
    COPY_SIZE = 256 << 10,
};

static int check_path_length(int length) {
    return length >= 0 && length < PATH_MAX ? 0 : ENAMETOOLONG;
}

int weft_path_insert(char *result, const char *path, const char *infix) {
    return check_path_length(snprintf(result, PATH_MAX, "%.*s.%s%s", (int)path_shared_length(path),
                                      path, infix, path + path_stem_length(path)));
}

static int put_after_folder(char *path, const char *name) {
    int folder = name[0] == '/' ? 0 : (int)path_folder_length(path);
    return check_path_length(folder +
                             snprintf(path + folder, (size_t)(PATH_MAX - folder), "%s", name));
}

// A device, a pipe or an open descriptor cannot be mapped, and must never be replaced.
static int follow_links(char *path) {
    for (int links = 0; links < MOST_LINKS; links++) {
        struct stat found;
        if (lstat(path, &found) != 0) {
            return errno == ENOENT ? 0 : errno;
        }
        if (S_ISREG(found.st_mode)) {
            bool is_writable = (found.st_mode & ANY_WRITE_PERMISSION) && access(path, W_OK) == 0;
            return is_writable ? 0 : EACCES;
        }
        if (!S_ISLNK(found.st_mode) || weft_platform_is_descriptor_link(&found)) {
            return S_ISDIR(found.st_mode) ? EISDIR : ENODEV;
        }
        char target[PATH_MAX] = "";
        int error =
            readlink(path, target, sizeof target - 1) < 0 ? errno : put_after_folder(path, target);
        if (error) {
            return error;
        }
    }
    return ELOOP;
}

// The program may change its folder while it is recorded. The system is asked first, since it may
// forbid following a stranger's link.
int weft_path_resolve(char *result, const char *path) {
    if (access(path, F_OK) != 0 && (errno != ENOENT || !path[0])) {
        return errno;
    }
    result[0] = '\0';
    if (path[0] != '/' && !getcwd(result, PATH_MAX - 1)) {
        return errno;
    }
    memcpy(result + strlen(result), "/", 2);
    int error = put_after_folder(result, path);
    return error ? error : follow_links(result);
}

// With a standard stream closed, the host's output would otherwise land in the recording.
static int avoid_standard_streams(int descriptor) {
    if (descriptor < 0 || descriptor > STDERR_FILENO) {
        return descriptor;
    }
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(descriptor);
    return moved;
}

static int create_hidden(struct file *file, int attempt, mode_t mode) {
    int folder_length = (int)(strrchr(file->wanted_path, '/') - file->wanted_path);
    int error = check_path_length(snprintf(file->hidden_path, PATH_MAX, "%.*s/.weft-%d-%d",
                                           folder_length, file->wanted_path, getpid(), attempt));
    if (!error) {
        file->descriptor = avoid_standard_streams(
            open(file->hidden_path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode));
        error = file->descriptor >= 0 && fstat(file->descriptor, &file->identity) == 0 ? 0 : errno;
    }
    if (error) {
        file->hidden_path[0] = '\0';
    }
    return error;
}

// In another group than the earlier file's, the group's permissions would be for other people.
static void inherit_permissions(int descriptor, const struct stat *earlier) {
    bool has_group = fchown(descriptor, earlier->st_uid, earlier->st_gid) == 0 ||
                     fchown(descriptor, (uid_t)-1, earlier->st_gid) == 0;
    fchmod(descriptor, earlier->st_mode & (has_group ? 0777 : 0707));
}

int weft_file_create(struct file *file, const char *path, mode_t mode) {
    *file = (struct file){.lock = PTHREAD_MUTEX_INITIALIZER, .descriptor = -1};
    snprintf(file->wanted_path, sizeof file->wanted_path, "%s", path);
    struct stat earlier;
    bool has_earlier = stat(path, &earlier) == 0;
    int error = EEXIST;
    for (int attempt = 0; error == EEXIST && attempt < MOST_NAMES_TRIED; attempt++) {
        error = create_hidden(file, attempt, has_earlier ? 0600 : mode);
    }
    if (!error && has_earlier) {
        inherit_permissions(file->descriptor, &earlier);
        fstat(file->descriptor, &file->identity);
    }
    if (!error) {
        flock(file->descriptor, LOCK_EX | LOCK_NB); // tells other recorders that it is in use
    }
    return error;
}

static bool is_same(const struct stat *left, const struct stat *right) {
    return left->st_dev == right->st_dev && left->st_ino == right->st_ino;
}

bool weft_file_is_at(const struct file *file, const char *path) {
    struct stat found;
    return stat(path, &found) == 0 && is_same(&file->identity, &found);
}

bool weft_file_find_at_head(struct file *file) {
    bool is_there = weft_file_is_at(file, file->wanted_path);
    if (is_there) {
        memcpy(file->path, file->wanted_path, sizeof file->path);
    }
    return is_there;
}

// A daemon may close every descriptor, and then get this number for a file of its own.
static bool is_still_open(const struct file *file) {
    struct stat found;
    return fstat(file->descriptor, &found) == 0 && is_same(&file->identity, &found);
}

int weft_file_supersede(struct file *file, const struct file *old) {
    if (!weft_file_is_at(old, old->path)) {
        return ESTALE;
    }
    if (rename(file->hidden_path, old->path) != 0) {
        return errno;
    }
    file->hidden_path[0] = '\0';
    return 0;
}

// Passing the limit on a file's size raises a signal that would kill the host.
static int check_growth(const struct file *file, off_t size) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)size > limit.rlim_cur) {
        return EFBIG;
    }
    return is_still_open(file) ? 0 : EBADF;
}

static int write_at(const struct file *file, const void *source, size_t size, off_t offset) {
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(file->descriptor, (const uint8_t *)source + done, size - done,
                               offset + (off_t)done);
        if (count < 0 && errno != EINTR) {
            return errno;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return 0;
}

// Nothing maps what a failed write left, so that much can be taken back.
static int settle_growth(struct file *file, off_t size, int error) {
    if (!error) {
        file->size = size;
    } else if (is_still_open(file) && ftruncate(file->descriptor, file->size) != 0) {
        error = errno;
    }
    return error;
}

int weft_file_append(struct file *file, const struct bytes *bytes) {
    pthread_mutex_lock(&file->lock);
    off_t size = file->size + (off_t)bytes->size;
    int error = bytes->has_failed ? ENOMEM : check_growth(file, size);
    error = error ? error : write_at(file, bytes->start, bytes->size, file->size);
    error = settle_growth(file, size, error);
    pthread_mutex_unlock(&file->lock);
    return error;
}

int weft_file_append_from(struct file *file, const struct file *source, off_t start, off_t end) {
    struct bytes part = {0};
    int error = weft_bytes_extend(&part, COPY_SIZE) ? 0 : ENOMEM;
    for (; !error && start < end; start += COPY_SIZE) {
        part.size = end - start < COPY_SIZE ? (size_t)(end - start) : COPY_SIZE;
        bool is_read =
            pread(source->descriptor, part.start, part.size, start) == (ssize_t)part.size;
        error = is_read ? weft_file_append(file, &part) : EIO;
    }
    weft_bytes_free(&part);
    return error;
}

int weft_file_add_slots(struct file *file, size_t count, size_t size, struct extent *extent) {
    struct chunk_header header = weft_chunk_header(CHUNK_SLOT, NULL, size - sizeof header);
    off_t page = sysconf(_SC_PAGESIZE);
    pthread_mutex_lock(&file->lock);
    off_t start = (file->size + page - 1) / page * page;
    off_t end = start + (off_t)(count * size);
    *extent = (struct extent){file->size, start, end};
    int error = check_growth(file, end);
    error = error ? error : weft_platform_reserve(file->descriptor, start, end - start);
    for (off_t slot = start; !error && slot < end; slot += (off_t)size) {
        error = write_at(file, &header, sizeof header, slot);
    }
    error = settle_growth(file, end, error);
    pthread_mutex_unlock(&file->lock);
    return error;
}

void *weft_file_map(const struct file *file, off_t offset, size_t size) {
    void *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file->descriptor, offset);
    return mapping == MAP_FAILED ? NULL : mapping;
}

void weft_file_disown(struct file *file) {
    if (is_still_open(file)) {
        close(file->descriptor);
    }
    file->descriptor = -1;
}

void weft_file_close(struct file *file) {
    if (file->hidden_path[0]) {
        unlink(file->hidden_path);
    }
    if (is_still_open(file)) {
        flock(file->descriptor, LOCK_UN); // a mapping that lingers would keep the lock
    }
    weft_file_disown(file);
}
