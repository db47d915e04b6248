// The whole model as a .weft file.
#pragma once

#include <stdio.h>

#include "model/trace.h"

// A failure to write shows in the file's error flag.
void columns_file_write(FILE *file, const struct trace *trace, unsigned jobs);
