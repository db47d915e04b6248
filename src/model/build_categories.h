// The categories by which a build tool's own profile marks its actions, as Bazel spells them.
#pragma once

#define BUILD_ACTION_CATEGORY "action processing"
#define BUILD_CHAIN_CATEGORY "critical path component"
