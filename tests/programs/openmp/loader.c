// Loads a library locally and then one globally, as Python does with scikit-learn and PyTorch, and runs both.
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char** argv)
{
    if (argc < 3)
        return 2;
    void* libraries[] = {dlopen(argv[1], RTLD_NOW | RTLD_LOCAL), dlopen(argv[2], RTLD_NOW | RTLD_GLOBAL)};
    for (int i = 0; i < 2; ++i)
        printf("%d\n", ((int (*)(void))dlsym(libraries[i], "run"))());
    return 0;
}
