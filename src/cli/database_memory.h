// Makes --max-memory cover SQLite's memory too. It changes SQLite for the whole process, so the
// program may do it and the library may not.
#pragma once

// Call it before SQLite is first used, and before any thread starts.
void database_count_memory(void);
