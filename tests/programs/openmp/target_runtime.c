// Plays a runtime that reports target regions through OMPT, which LLVM does only from version 17.
#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

typedef void (*Function)(void);
typedef struct {
    int (*initialize)(Function (*lookup)(const char*), int device, void* data);
} Tool;

static void (*onTarget)(int kind, int endpoint, int device, void* task, unsigned long id, const void* code);

static int setCallback(int which, Function callback)
{
    if (which == 8)
        onTarget = (__typeof__(onTarget))callback;
    return 5;
}

static Function lookup(const char* name)
{
    return strcmp(name, "ompt_set_callback") == 0 ? (Function)setCallback : NULL;
}

static void offload(int kind)
{
    for (int endpoint = 1; endpoint <= 2; ++endpoint)
        onTarget(kind, endpoint, 0, NULL, 1, __builtin_return_address(0));
}

int main(void)
{
    // A tool that is preloaded.
    Tool* (*start)(unsigned, const char*) = dlsym(NULL, "ompt_start_tool");
    if (!start || !start(201811, "test")->initialize(lookup, 0, NULL))
        return 1;
    offload(2);
    for (int i = 0; i < 3; ++i)
        offload(9);
    offload(4);
    return 0;
}
