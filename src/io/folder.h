// The files under a folder.
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/array.h"

struct file_entry {
    const char *path;
    int64_t size;  // 0 if unknown
    bool is_named; // by the user, and not just found in a folder
};

struct file_list {
    ARRAY(struct file_entry) files;
    struct arena paths;
};

bool path_is_folder(const char *path);

// Whether two paths lead to one file that exists. "-" is standard input.
bool path_is_same_file(const char *left, const char *right);

// Whether the path leads to a regular file under the folder, once every link has been followed.
bool path_is_file_within(const char *path, const char *folder);

const char *path_base_name(const char *path);

// A number that all links to one file share, or 0 if the file cannot be examined.
uint64_t path_node(const char *path);

// Hidden files, and what macOS adds to an archive, are never traces.
bool path_is_hidden(const char *path);

// A recording that the next has replaced is kept as NAME.old.
bool path_is_set_aside(const char *path);

// Adds a file, or all that a folder holds at any depth, in natural order (rank2 before rank10).
// What cannot be examined is added too, so that opening it reports the reason. A folder's hidden
// files are not, nor those that a later recording has set aside.
void file_list_add(struct file_list *list, const char *path);

void file_list_free(struct file_list *list);

// The first bytes of a regular file, and how many they are. Any other file has none.
size_t path_read_start(const char *path, void *bytes, size_t size);

// Adds everything in the folder that holds the path, in natural order, without entering folders.
void file_list_add_siblings(struct file_list *list, const char *path);
