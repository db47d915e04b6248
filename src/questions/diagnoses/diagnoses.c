#include "questions/diagnoses/diagnoses.h"

#define LIST_CAUSE(name) diagnose_##name,

diagnosis *const causes[] = {EACH_CAUSE(LIST_CAUSE) NULL};
diagnosis *const memory_causes[] = {EACH_MEMORY_CAUSE(LIST_CAUSE) NULL};
