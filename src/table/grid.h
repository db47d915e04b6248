// Rows of cells as aligned text. The first rows decide the widths, so the rest need not be kept.
// A column's name decides its unit: one word that ends in _ns or bytes is shown readably.
#pragma once

#include "table/spelling.h"
#include "table/terminal.h"

// The names must outlive the grid.
struct grid *grid_create(struct terminal terminal, const struct text *names, size_t count);

void grid_add(struct grid *grid, const struct cell *cells);
void grid_finish(struct grid *grid);

// The grid may be NULL.
void grid_free(struct grid *grid);
