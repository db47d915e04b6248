// `ranks` has two halves: reducing each file to a digest, which can be spread over threads or
// machines, and answering from the digests.
#pragma once

#include "io/folder.h"
#include "questions/ranks/digest.h"

// Gives a digest for each file, in their order, with this process's threads.
rank_digester ranks_digest_here;
