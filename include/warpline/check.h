/* Saves an array for `warpline compare --values`, when the program runs under `warpline record --values`. Otherwise
 * it does nothing. There is no library to link.
 *
 *     warpline_check("field", field, WARPLINE_DOUBLE, count);
 *
 * `data` may be host, device or managed memory. For the last two, the device is synchronised first.
 */
#ifndef WARPLINE_CHECK_H
#define WARPLINE_CHECK_H

/* A C++ project's warnings about casts are not for this file. */
#pragma GCC system_header

#include <errno.h>
#include <stddef.h>
#include <unistd.h>

enum warpline_type {
    WARPLINE_FLOAT = 1,
    WARPLINE_DOUBLE = 2,
    WARPLINE_COMPLEX_FLOAT = 3,
    WARPLINE_COMPLEX_DOUBLE = 4,
    WARPLINE_INT8 = 5,
    WARPLINE_INT16 = 6,
    WARPLINE_INT32 = 7,
    WARPLINE_INT64 = 8,
    WARPLINE_UINT8 = 9,
    WARPLINE_UINT16 = 10,
    WARPLINE_UINT32 = 11,
    WARPLINE_UINT64 = 12
};

/* The collector answers this query of fpathconf with its entry point, and the C library with -1. Unlike dlsym, that
 * needs no other library anywhere, and unlike a weak symbol it works without position-independent code. */
#define WARPLINE_CHECK_QUERY 0x57504331

typedef void (*warpline_check_entry)(const char* name, const void* data, int type, size_t count);

/* `count` is in elements, and a complex number is one. */
__attribute__((always_inline)) static __inline__ void warpline_check(const char* name, const void* data,
                                                                     enum warpline_type type, size_t count)
{
    const int error = errno;
    const long entry = fpathconf(-1, WARPLINE_CHECK_QUERY);
    if (entry > 0)
        ((warpline_check_entry)entry)(name, data, (int)type, count);
    errno = error;
}

#endif
