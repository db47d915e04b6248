// `weft-mpi ranks`. The first process lists the files and deals them out in turn, every process
// digests its share, and the first answers from the digests exactly as `weft` does. A failure of
// MPI ends the whole job, as is its default.
#include <mpi.h>
#include <stdlib.h>

#include "cli/command.h"
#include "questions/ranks/reading.h"

enum {
    FIRST = 0,
    MOST_BYTES_SENT = 1 << 30, // MPI counts bytes in an int
};

static int count_processes(void) {
    int count;
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    return count;
}

// A message that is full is followed by another.
static void send_bytes(struct text bytes, int process) {
    for (int size = MOST_BYTES_SENT; size == MOST_BYTES_SENT;
         bytes = text_from(bytes, (size_t)size)) {
        size = (int)smaller((int64_t)bytes.length, MOST_BYTES_SENT);
        MPI_Send(bytes.bytes, size, MPI_BYTE, process, 0, MPI_COMM_WORLD);
    }
}

static struct buffer receive_bytes(int process) {
    struct buffer bytes = {0};
    for (int size = MOST_BYTES_SENT; size == MOST_BYTES_SENT; bytes.length += (size_t)size) {
        MPI_Status status;
        MPI_Probe(process, 0, MPI_COMM_WORLD, &status);
        MPI_Get_count(&status, MPI_BYTE, &size);
        MPI_Recv(buffer_reserve(&bytes, (size_t)size), size, MPI_BYTE, process, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    }
    return bytes;
}

// Standard input reaches only the first process.
static int process_of_file(const struct file_list *files, size_t index) {
    bool is_piped = strcmp(files->files.items[index].path, "-") == 0;
    return is_piped ? FIRST : (int)(index % (size_t)count_processes());
}

// A share is each file's path and its NUL, after a byte that says whether the user named it.
static struct buffer list_share(const struct file_list *files, int process) {
    struct buffer share = {0};
    for (size_t index = 0; index < files->files.count; index++) {
        if (process_of_file(files, index) == process) {
            buffer_append_byte(&share, (char)files->files.items[index].is_named);
            buffer_append(&share, text_of(files->files.items[index].path));
            buffer_append_byte(&share, '\0');
        }
    }
    return share;
}

// Returns the share's digests, packed.
static struct buffer digest_share(const struct request *request, struct buffer share) {
    struct file_list files = {0};
    for (size_t at = 0; at < share.length; at += strlen(share.bytes + at + 1) + 2) {
        array_push(files.files,
                   (struct file_entry){.path = share.bytes + at + 1, .is_named = share.bytes[at]});
    }
    struct digest *digests = ranks_digest_here(request, &files);
    struct buffer packed = {0};
    for (size_t index = 0; index < files.files.count; index++) {
        digest_pack(&digests[index], &packed);
    }
    return packed;
}

static struct digest *digest_everywhere(void *has_dealt, const struct request *request,
                                        const struct file_list *files) {
    *(bool *)has_dealt = true;
    for (int process = FIRST + 1; process < count_processes(); process++) {
        struct buffer share = list_share(files, process);
        send_bytes(buffer_text(&share), process);
    }
    struct digest *digests = memory_allocate(files->files.count, sizeof *digests);
    for (int process = FIRST; process < count_processes(); process++) {
        struct buffer packed = process == FIRST ? digest_share(request, list_share(files, FIRST))
                                                : receive_bytes(process);
        struct text rest = buffer_text(&packed);
        for (size_t index = 0; index < files->files.count; index++) {
            if (process_of_file(files, index) == process) {
                digests[index] = digest_unpack(&rest);
            }
        }
        buffer_free(&packed);
    }
    return digests;
}

int command_ask(struct request *request, struct error *error) {
    if (strcmp(request->usage->name, "ranks") != 0) {
        return command_ask_with(request, NULL, error);
    }
    // mpirun gives its processes a terminal, even when its own output goes to a file.
    setenv("NO_COLOR", "1", true);
    int provided, process;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &process);
    if (provided < MPI_THREAD_FUNNELED) {
        request->jobs = request->reading.scanning.jobs = 1;
    }
    int status = EXIT_DONE;
    if (process == FIRST) {
        bool has_dealt = false;
        struct rank_digester spread = {.digest = digest_everywhere, .context = &has_dealt};
        status = command_ask_with(request, &spread, error);
        if (!has_dealt) { // the others still wait for their shares
            digest_everywhere(&has_dealt, request, &(struct file_list){0});
        }
        fflush(stdout);
    } else {
        struct buffer packed = digest_share(request, receive_bytes(FIRST));
        send_bytes(buffer_text(&packed), FIRST);
    }
    MPI_Finalize();
    return status;
}
