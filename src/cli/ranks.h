// `ranks` has two halves: reducing each file to a digest, which can be spread over threads or
// machines, and answering from the digests.
#pragma once

#include "cli/command.h"
#include "questions/ranks/digest.h"

// Gives a digest for each file, in their order. Release each, and then the array with memory_free.
typedef struct digest *file_digester(const struct request *request, const struct file_list *files);

// With this process's threads.
file_digester ranks_digest_here;

// The whole command. The digester is called once, unless the request is refused first.
int ranks_answer(struct request *request, file_digester *digest_files, struct error *error);

// `weft` and `weft-mpi` each have their own.
int ranks_take_over(struct request *request, struct error *error);
