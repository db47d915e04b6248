#include "model/waves.h"

const char *instruction_type_name(enum instruction_type type) {
    static const char *const names[INSTRUCTION_TYPE_COUNT] = {
        "NONE", "SMEM", "SALU",  "VMEM",    "FLAT",    "LDS", "VALU",
        "JUMP", "NEXT", "IMMED", "CONTEXT", "MESSAGE", "BVH", "BRANCH"};
    return names[type];
}
