// Preloaded, it behaves like a share on which permissions cannot be set.
#include <errno.h>
#include <sys/types.h>

int fchmod(int file, mode_t mode)
{
    (void)file;
    (void)mode;
    errno = EPERM;
    return -1;
}
