#include "model/waves.h"

const char *const instruction_type_names[INSTRUCTION_TYPE_COUNT] = {
    "NONE", "SMEM", "SALU",  "VMEM",    "FLAT",    "LDS", "VALU",
    "JUMP", "NEXT", "IMMED", "CONTEXT", "MESSAGE", "BVH", "BRANCH"};

