// The list of questions.
#pragma once

#include "questions/question.h"

// Up to a NULL. The first is the one that the program asks by default.
extern const struct question *const questions[];

// NULL if there is none.
const struct question *questions_find(const char *name);
