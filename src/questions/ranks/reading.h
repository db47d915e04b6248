// `ranks` has two halves: reducing each file to a digest, which can be spread over threads or
// machines, and answering from the digests. Only the files that are being digested are in memory.
#pragma once

#include "io/folder.h"
#include "questions/ranks/ranks.h"

// Gives a digest for each file, in their order, with this process's threads.
struct digest *ranks_digest_here(const struct request *request, const struct file_list *files);

// The same wherever the request says. A file that repeats another, or is of an earlier run, gets
// the digest of a failure. Returns NULL if it is not clear which run is the latest.
struct digest *ranks_read(const struct request *request, const struct file_list *files,
                          struct error *error);

// Which two ranks to explain the straggler by is known only at the end, so their files are read
// again. A pipe cannot be, and then there are no differences.
rank_differences ranks_read_differences(const struct request *request,
                                        const struct file_list *files, const struct ranks *ranks);
