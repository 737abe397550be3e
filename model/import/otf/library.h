// The OTF library's header. Debian moves it to a folder, since a font library has an otf.h too.
#pragma once

#if __has_include(<open-trace-format/otf.h>)
#include <open-trace-format/otf.h>
#else
#include <otf.h>
#endif
