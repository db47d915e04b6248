#include "read/vocabulary/owners.h"

#include "model/operators.h"
#include "model/purposes.h"
#include "read/texts.h"
#include "read/vocabulary/terms.h"

#define MODULE_PREFIX "nn.Module: "

// PyTorch takes the folders of Python's path off a file's name, so only that name tells the
// standard library. Those that users often give their own scripts are left out.
static const char standard_modules[] =
    " _collections_abc _compression _py_abc _pydecimal _pyio _sitebuiltins _strptime "
    "_threading_local _weakrefset abc aifc argparse array ast asynchat asyncio asyncore atexit "
    "audioop base64 bdb binascii bisect builtins bz2 cProfile calendar cgi cgitb cmath cmd "
    "codecs codeop collections colorsys compileall concurrent configparser contextlib "
    "contextvars copy copyreg crypt csv ctypes curses dataclasses datetime dbm decimal difflib "
    "dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp "
    "fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob "
    "graphlib grp gzip hashlib heapq hmac html http imaplib imghdr imp importlib inspect io "
    "ipaddress itertools json keyword lib2to3 linecache locale logging lzma mailbox mailcap "
    "marshal math mimetypes mmap modulefinder msilib msvcrt multiprocessing netrc nis nntplib "
    "nt ntpath nturl2path numbers opcode operator optparse os ossaudiodev pathlib pdb pickle "
    "pickletools pipes pkgutil platform plistlib poplib posix posixpath pprint pstats pty pwd "
    "py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re readline reprlib "
    "resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site "
    "smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile sre_constants sre_parse "
    "ssl stat statistics string stringprep struct subprocess sunau symtable sys sysconfig "
    "syslog tabnanny tarfile telnetlib tempfile termios textwrap threading time timeit tkinter "
    "token tokenize tomllib traceback tracemalloc tty types typing unicodedata unittest urllib "
    "uu uuid venv warnings weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp "
    "zipfile zipimport zlib zoneinfo ";

struct text path_in_package(struct text path) {
    const char *marker = text_find(path, TEXT("-packages/"));
    return marker ? text_between(marker + strlen("-packages/"), text_end(path)) : path;
}

static bool is_users_frame(struct text path, struct text function) {
    if (text_starts_with(path, TEXT("<string>"))) { // a command, or what a library generated
        return !STARTS_WITH_ANY(function, "__", "<lambda>", "launcher");
    }
    if (STARTS_WITH_ANY(path, "<built-in", "<frozen", "<eval_with_key", "<__array_function__",
                        "torch/", "functorch/") ||
        HOLDS_ANY(path, "/lib/python3", "/lib64/python3", "/torchinductor_", "/pytorch/torch/",
                  "/torch_compile_cache/")) {
        return false;
    }
    struct text package = take_until(&path, '/');
    struct text module = take_until(&package, '(');
    return !is_listed(standard_modules, without_suffix(module, TEXT(".py")));
}

static enum phase phase_of_frame(struct text path, struct text function, bool is_users) {
    if (text_starts_with(path, TEXT("torch/utils/checkpoint.py"))) {
        return text_is(function, "recompute_fn") ? PHASE_RECOMPUTATION
               : text_is(function, "checkpoint") ? PHASE_FORWARD
                                                 : PHASE_OTHER;
    }
    if (text_starts_with(path, TEXT("torch/autograd/__init__.py"))) {
        return EQUALS_ANY(function, "backward", "grad") ? PHASE_BACKWARD : PHASE_OTHER;
    }
    if (text_starts_with(path, TEXT("torch/optim/"))) {
        return PHASE_OPTIMIZER;
    }
    return is_users && text_is(function, "forward") ? PHASE_FORWARD : PHASE_OTHER;
}

static struct text without_digits(struct text name) {
    while (name.length > 0 && is_digit(name.bytes[name.length - 1])) {
        name.length--;
    }
    return name;
}

// "nn.Module: Linear_3" is the fourth module of its class.
static void mark_module(struct trace *trace, struct label *label, struct text name) {
    struct text stem = without_digits(name);
    bool is_numbered = stem.length < name.length && text_ends_with(stem, TEXT("_"));
    label->traits |= TRAIT_MODULE;
    label->phase = PHASE_FORWARD;
    label->owner_name =
        strings_intern(&trace->strings, is_numbered ? without_suffix(stem, TEXT("_")) : name);
}

// A frame is "file.py(line): function", or "<built-in function name>".
static void mark_frame(struct label *label, struct text name) {
    struct text path = path_in_package(name), function = after_last(name, ' ');
    bool is_users = is_users_frame(path, function);
    label->traits |= TRAIT_PYTHON_FRAME | (is_users ? TRAIT_USER_CODE : 0);
    label->phase = (uint8_t)phase_of_frame(path, function, is_users);
    label->owner_name = label->name;
    if (text_starts_with(path, TEXT("torch/nn/modules/")) &&
        EQUALS_ANY(function, "__init__", "_apply")) {
        label->purpose = PURPOSE_MAKES_PARAMETERS;
    }
}

static string_id find_users_frame(struct trace *trace, struct text stack) {
    while (stack.length > 0) {
        struct text frame = take_until(&stack, ';');
        if (text_holds(frame, TEXT("): ")) &&
            is_users_frame(path_in_package(frame), after_last(frame, ' '))) {
            return strings_intern(&trace->strings, frame);
        }
    }
    return EMPTY_STRING;
}

void mark_call_stacks(struct trace *trace) {
    string_id key = strings_find(&trace->strings, text_of(operator_key_name(OPERATOR_CALL_STACK)));
    if (key == NO_INDEX) {
        return;
    }
    bool *is_done = memory_allocate(strings_count(&trace->strings), sizeof *is_done);
    ARRAY_EACH (const struct argument, argument, trace->arguments) {
        string_id stack = (string_id)argument->value;
        if (argument->key == key && argument->type == ARGUMENT_STRING && !is_done[stack]) {
            is_done[stack] = true;
            array_extend(trace->function_of_stack, (size_t)stack + 1, EMPTY_STRING);
            trace->function_of_stack.items[stack] =
                find_users_frame(trace, trace_text(trace, stack));
        }
    }
    memory_free(is_done);
}

// The engine's span is around the node's own, which is named like "MulBackward0".
static enum phase phase_of_node(struct text name) {
    if (STARTS_WITH_ANY(name, "autograd::engine::", "torch::autograd::",
                        "torch.distributed.ddp.reducer::", "torch::distributed::reducer::")) {
        return PHASE_BACKWARD;
    }
    struct text stem = without_digits(name);
    if (!text_ends_with(stem, TEXT("Backward")) || text_is(stem, "Backward") ||
        HOLDS_ANY(stem, " ", ".", ":", "/")) {
        return PHASE_OTHER;
    }
    return text_ends_with(stem, TEXT("CheckpointFunctionBackward")) ? PHASE_RECOMPUTATION
                                                                    : PHASE_BACKWARD;
}

static enum phase phase_of_annotation(struct text name) {
    static const struct term phases[] = {
        {"forward", ANYWHERE, PHASE_OTHER, .also = "backward"},
        {"fwd", ANYWHERE, PHASE_OTHER, .also = "bwd"},
        {"forward", ANYWHERE, PHASE_FORWARD},
        {"fwd", ANYWHERE, PHASE_FORWARD},
        {"backward", ANYWHERE, PHASE_BACKWARD},
        {"bwd", ANYWHERE, PHASE_BACKWARD},
        {"optimizer", ANYWHERE, PHASE_OPTIMIZER},
        {"optimiser", ANYWHERE, PHASE_OPTIMIZER},
    };
    return (enum phase)LOOK_UP(phases, name);
}

// Under emit_nvtx, an operator is a range like any other. A C++ program's ranges have namespaces
// too, so only those of PyTorch and its usual extensions count.
static bool names_operator(struct text name) {
    return STARTS_WITH_ANY(
        name, "aten::", "prims::", "c10d::", "_c10d_functional::", "quantized::", "torchvision::",
        "flash_attn::", "flash_attn_3::", "xformers::", "fbgemm::", "vllm::", "_C::",
        "_C_cache_ops::", "sgl_kernel::", "aiter::", "symm_mem::", "triton_");
}

static void mark_operator(struct label *label, struct text name) {
    enum phase phase = phase_of_node(name);
    if (label->kind == SPAN_ANNOTATION && phase == PHASE_OTHER && !names_operator(name)) {
        label->phase = (uint8_t)phase_of_annotation(name);
        return;
    }
    // Before 2022, PyTorch's own annotations were operators.
    label->phase = (uint8_t)(text_starts_with(name, TEXT("Optimizer.")) ? PHASE_OPTIMIZER : phase);
    label->work_kind = (uint8_t)(phase == PHASE_OTHER ? kind_of_operator(name) : KIND_OTHER);
    label->owner_name = label->name;
}

void mark_owner(struct trace *trace, struct label *label) {
    struct text name = trace_text(trace, label->name);
    label->owner_name = EMPTY_STRING;
    label->work_kind = KIND_OTHER;
    label->phase = PHASE_OTHER;
    if (span_kind_is_device_work(label->kind)) {
        label->work_kind =
            (uint8_t)(label->traits & TRAIT_COMMUNICATES ? KIND_COMMUNICATION
                      : label->traits & TRAIT_COPIES || label->kind == SPAN_MEMSET ? KIND_COPY
                      : label->kind == SPAN_KERNEL ? kind_of_kernel(name)
                                                   : KIND_OTHER);
    } else if (label->kind != SPAN_DEVICE_MARKER && text_starts_with(name, TEXT(MODULE_PREFIX))) {
        mark_module(trace, label, text_from(name, strlen(MODULE_PREFIX)));
    } else if (text_is(trace_text(trace, label->category), "python_function")) {
        mark_frame(label, name);
    } else if (label->kind == SPAN_OPERATOR || label->kind == SPAN_ANNOTATION) {
        mark_operator(label, name);
    }
}
