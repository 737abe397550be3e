// OTF has no record for a copy to or from a GPU. VampirTrace writes a one-sided transfer or a message instead.
#pragma once

#include "model/import/otf/catalogue.h"
#include "model/import/staging/stage_writer.h"

namespace warpline::otf {

struct Copy {
    const Place* from = nullptr;
    const Place* to = nullptr;
    Token group = 0;
    std::uint32_t tag = 0;
    std::uint64_t bytes = 0;
    std::int64_t time = 0;
    std::uint64_t order = 0;
};

/// The two ends of a message lie in different files, so they pair up when all are read.
struct CopyMessages {
    std::vector<Copy> sent;
    std::vector<Copy> received;
};

/// On the stream that takes part; if two do, on `recorder`.
void writeCopy(StageWriter& writer, const Catalogue& catalogue, const Copy& copy, std::int64_t end,
               const Place& recorder);

void writeCopyMessages(CopyMessages messages, const Catalogue& catalogue, Stage& stage, ProblemLog& problems);

} // namespace warpline::otf
