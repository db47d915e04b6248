#include "record/family.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "record/platform.h"

enum {
    LOCK_TRIES = 1000,
    LOCK_PAUSE_US = 1000,
    LEAST_LOCK_DESCRIPTOR = 32,
};

struct member {
    struct origin origin;
    struct stat status;
    bool exists, is_weft_file;
    bool is_live; // some process is recording to it
};

static struct member examine_member(const char *path) {
    struct member member = {0};
    member.exists = lstat(path, &member.status) == 0;
    int descriptor = member.exists && S_ISREG(member.status.st_mode)
                         ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
                         : -1;
    if (descriptor >= 0) {
        uint8_t head[ORIGIN_HEAD_SIZE];
        uint64_t magic = FILE_MAGIC;
        member.is_live = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        ssize_t size = read(descriptor, head, sizeof head);
        member.origin = origin_parse(head, size > 0 ? (size_t)size : 0);
        member.is_weft_file = size >= (ssize_t)sizeof magic && !memcmp(head, &magic, sizeof magic);
        flock(descriptor, LOCK_UN);
        close(descriptor);
    }
    return member;
}

static int open_folder_of(const char *path) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s/", (int)(strrchr(path, '/') - path), path);
    return open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

// The wait has an end, because any program may hold a folder's lock for ends of its own. The
// descriptor is moved up, so that it stands in for no closed stream and leaves no gap among the
// host's.
int weft_family_lock(const char *path) {
    int folder = open_folder_of(path);
    int moved = fcntl(folder, F_DUPFD_CLOEXEC, LEAST_LOCK_DESCRIPTOR);
    if (moved >= 0) {
        close(folder);
        folder = moved;
    }
    for (int tries = 0;
         tries < LOCK_TRIES && flock(folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
         tries++) {
        usleep(LOCK_PAUSE_US);
    }
    return folder;
}

void weft_family_unlock(int folder) {
    if (folder >= 0) {
        flock(folder, LOCK_UN);
        close(folder);
    }
}

// A walk over the files of the further processes, and over snapshots of slow frames.
struct relatives {
    const char *head_path;
    const char *ending; // after the extension
    void (*visit)(struct relatives *relatives, const char *path, const struct member *member);
    int64_t run;         // of the process that walks
    struct origin head;  // of the file at the path itself
    struct origin found; // the result, for the visits that have one
    char *found_path;
};

// A name alone proves nothing: run.2.weft may be the second recording that someone chose to keep.
static void consider_name(void *context, const char *name) {
    struct relatives *relatives = context;
    const char *head = relatives->head_path;
    const char *infix = path_infix(name, head, relatives->ending);
    char path[PATH_MAX];
    if (!infix || snprintf(path, sizeof path, "%.*s/%s", (int)(strrchr(head, '/') - head), head,
                           name) >= PATH_MAX) {
        return;
    }
    struct member member = examine_member(path);
    if (member.origin.is_recording &&
        (infix[0] == 'f' || strtoull(infix, NULL, 10) == member.origin.process)) {
        relatives->visit(relatives, path, &member);
    }
}

static void visit_relatives(struct relatives *relatives) {
    int folder = open_folder_of(relatives->head_path);
    if (folder >= 0) {
        weft_platform_list_folder(folder, consider_name, relatives);
        close(folder);
    }
}

static bool is_own_before_exec(const struct member *member) {
    return member->origin.process == (uint64_t)getpid() && !member->origin.is_finished &&
           !member->is_live && member->origin.birth != 0 &&
           member->origin.birth == weft_platform_process_birth();
}

// A straggler of the head's run, such as a daemon, is no reason to go on with that run.
static void find_waiting(struct relatives *relatives, const char *path,
                         const struct member *member) {
    (void)path;
    if (is_own_before_exec(member) ||
        (member->is_live && member->origin.run > relatives->head.run)) {
        relatives->found = member->origin;
    }
}

int64_t weft_family_find_run(const char *path) {
    struct member head = examine_member(path);
    if (!head.exists || head.is_live || is_own_before_exec(&head)) {
        return head.origin.run;
    }
    struct relatives relatives = {
        .head_path = path, .ending = "", .visit = find_waiting, .head = head.origin};
    visit_relatives(&relatives);
    return relatives.found.run;
}

// An exec may end the packer in the middle of a copy, whose slot then still has the events. Zeros
// lead up to a page's boundary.
static void drop_unfinished_copy(int descriptor, off_t size) {
    off_t page = sysconf(_SC_PAGESIZE);
    for (off_t start = sizeof(struct file_header), end; start < size; start = end) {
        struct chunk_header header;
        bool has_header = pread(descriptor, &header, sizeof header, start) == sizeof header;
        end = has_header && header.marker == CHUNK_MARKER
                  ? start + (off_t)sizeof header + header.size
                  : (start / page + 1) * page;
        if (has_header ? header.marker == CHUNK_MARKER && header.kind == CHUNK_EVENTS && end > size
                       : size - start < (off_t)sizeof header) {
            (void)!ftruncate(descriptor, start);
            return;
        }
    }
}

// What this process recorded before an exec is whole, though nothing could say so at the time.
static void settle_before_exec(const char *path) {
    struct member member = examine_member(path);
    if (!is_own_before_exec(&member)) {
        return;
    }
    int descriptor = member.origin.is_empty ? -1 : open(path, O_RDWR | O_CLOEXEC);
    if (descriptor >= 0) {
        drop_unfinished_copy(descriptor, member.status.st_size);
        uint64_t ending = FINISHED_BY_EXEC;
        (void)!pwrite(descriptor, &ending, sizeof ending,
                      offsetof(struct file_opening, status.is_finished));
        close(descriptor);
    } else if (member.origin.is_empty) {
        unlink(path);
    }
}

static int take_free_name(struct file *file) {
    int error = EEXIST;
    for (int attempt = 0; error == EEXIST && attempt < MOST_NAMES_TRIED; attempt++) {
        char infix[32];
        snprintf(infix, sizeof infix, attempt == 1 ? "%d" : "%d.%d", getpid(), attempt);
        memcpy(file->path, file->wanted_path, sizeof file->path);
        error = attempt > 0 ? weft_path_insert(file->path, file->wanted_path, infix) : 0;
        if (!error) {
            settle_before_exec(file->path);
            error = weft_platform_rename_unless_taken(file->hidden_path, file->path);
        }
    }
    if (!error) {
        file->hidden_path[0] = '\0';
    }
    return error;
}

static bool is_earlier_head(const struct member *head, int64_t run) {
    return head->exists && !head->is_live && head->origin.run != run;
}

int weft_family_join(struct file *file, int64_t run) {
    struct member head = examine_member(file->wanted_path);
    if (head.exists && head.status.st_size == 0) {
        unlink(file->wanted_path); // as mktemp leaves it
    }
    int error = take_free_name(file);
    file->is_waiting = !error && is_earlier_head(&head, run) && !weft_file_find_at_head(file);
    return error;
}

int weft_family_add_snapshot(struct file *file, bool is_named) {
    struct member taken = examine_member(file->wanted_path);
    if (!taken.is_live && (is_named || taken.origin.is_recording)) {
        unlink(file->wanted_path);
    }
    return take_free_name(file);
}

static bool may_remove(const struct member *member) {
    return member->is_weft_file && (member->status.st_mode & ANY_WRITE_PERMISSION);
}

// If run.weft.old is someone's own file, or is write-protected, run.weft.2.old serves.
static bool keep_as_old(const char *path) {
    const char *name = strrchr(path, '/') + 1;
    for (int attempt = 1; attempt < MOST_NAMES_TRIED; attempt++) {
        char ending[32];
        char old[PATH_MAX];
        snprintf(ending, sizeof ending, attempt == 1 ? OLD_ENDING : ".%d" OLD_ENDING, attempt);
        size_t stem = strlen(name) + strlen(ending) > NAME_MAX ? path_shared_length(path)
                                                               : path_stem_length(path);
        if (snprintf(old, sizeof old, "%.*s%s%s", (int)stem, path, path + path_stem_length(path),
                     ending) >= PATH_MAX) {
            return false;
        }
        struct member taken = examine_member(old);
        if (!taken.exists || may_remove(&taken)) {
            return rename(path, old) == 0;
        }
    }
    return false;
}

// One that is live and of neither run belongs to a third, which is going on at the same time.
static bool is_earlier_relative(const struct relatives *relatives, const struct member *member) {
    return member->origin.run != relatives->run &&
           (!member->is_live || member->origin.run == relatives->head.run);
}

static void find_events(struct relatives *relatives, const char *path,
                        const struct member *member) {
    (void)path;
    if (is_earlier_relative(relatives, member) && !member->origin.is_empty) {
        relatives->found = member->origin;
    }
}

static void remove_old(struct relatives *relatives, const char *path, const struct member *member) {
    (void)relatives;
    if (may_remove(member)) {
        unlink(path);
    }
}

static void move_aside(struct relatives *relatives, const char *path, const struct member *member) {
    if (!is_earlier_relative(relatives, member)) {
        return;
    }
    if (member->origin.is_empty && !member->is_live) {
        unlink(path);
    } else {
        keep_as_old(path);
    }
}

// A run without a single event is not worth the place of the one before it.
static bool retire_earlier(const char *path, struct origin head, int64_t run) {
    struct relatives earlier = {
        .head_path = path, .ending = "", .visit = find_events, .run = run, .head = head};
    if (head.is_empty) {
        visit_relatives(&earlier);
    }
    bool is_worth_keeping = !head.is_empty || earlier.found.is_recording;
    if (is_worth_keeping ? !keep_as_old(path) : unlink(path) != 0) {
        return false;
    }
    if (is_worth_keeping) {
        visit_relatives(
            &(struct relatives){.head_path = path, .ending = OLD_ENDING, .visit = remove_old});
    }
    earlier.visit = move_aside;
    visit_relatives(&earlier);
    return true;
}

static void find_eldest(struct relatives *relatives, const char *path,
                        const struct member *member) {
    if (member->origin.run == relatives->run && member->is_live &&
        (!relatives->found.is_recording ||
         member->origin.started_ns < relatives->found.started_ns)) {
        relatives->found = member->origin;
        snprintf(relatives->found_path, PATH_MAX, "%s", path);
    }
}

// The name goes to the process that started first, as it would have if the path had been free.
void weft_family_succeed(struct file *file, int64_t run) {
    struct member head = examine_member(file->wanted_path);
    if (!head.exists ||
        (is_earlier_head(&head, run) && retire_earlier(file->wanted_path, head.origin, run))) {
        char eldest[PATH_MAX];
        memcpy(eldest, file->path, sizeof eldest);
        visit_relatives(&(struct relatives){.head_path = file->wanted_path,
                                            .ending = "",
                                            .visit = find_eldest,
                                            .run = run,
                                            .found_path = eldest});
        weft_platform_rename_unless_taken(eldest, file->wanted_path);
    }
    weft_file_find_at_head(file);
    file->is_waiting = false;
}

void weft_family_withdraw(struct file *file) {
    if (!weft_file_find_at_head(file) && weft_file_is_at(file, file->path)) {
        unlink(file->path);
    }
    file->is_waiting = false;
}
