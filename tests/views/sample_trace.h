// A trace of 1,000 µs that is small enough to know by heart. In µs:
//
//   Rank 0, thread   main 0-1000, and in it: compute 100-300, cudaLaunchKernel 320-360, MPI_Send 500-550,
//                    cudaLaunchKernel 620-640, markupName 700-900, cudaLaunchKernel 920-930
//   Rank 0, stream   saxpy 400-600, saxpy 650-700, tiny for 2 ns at 950
//   Rank 1, thread   main 0-1000, and in it: MPI_Recv 400-700
//   Further ranks    main 0-1000
//
// One message leaves at 510 and arrives at 690. A marker stands at 250. Each node has two ranks.
#pragma once

#include "model/query/trace.h"

#include <QTemporaryDir>

namespace warpline::test {

using std::chrono_literals::operator""ns;
using std::chrono_literals::operator""us;

inline constexpr const char* markupName = "<b>bold</b> & <img src=x>";
inline constexpr const char* saxpyName = "void blas::saxpy(float*, int)";

inline constexpr LocationId hostRow{0};
inline constexpr LocationId streamRow{1};
inline constexpr LocationId receiverRow{2};

struct SampleOptions {
    std::uint32_t ranks = 2;
    int messages = 1; ///< All at the same times.
    bool strayLeave = false;
};

/// Its files last as long as it does.
class SampleTrace {
public:
    explicit SampleTrace(SampleOptions options = {});

    QString path() const { return m_folder.filePath("sample/traces.otf2"); }
    Trace open() const { return Trace::open(path().toStdString()); }

    /// A place for a test's own files.
    QString scratch(const QString& name) const { return m_folder.filePath(name); }

private:
    QTemporaryDir m_folder;
};

} // namespace warpline::test
