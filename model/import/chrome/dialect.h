// What one tool means by its Chrome events. A dialect is one file, and one line in the list of source.cpp.
#pragma once

#include "model/import/chrome/rows.h"

namespace warpline {
class Stage;
struct StagedProcess;
} // namespace warpline

namespace warpline::chrome {

class Reading;
class Translator;

/// A file is first read as PyTorch's or plain. That stops at the first event that a dialect claims.
struct DialectEntry {
    bool (*claims)(const Event& event); ///< Asked for every event of every file, so keep it cheap.
    void (*stage)(const std::filesystem::path& file, Stage& stage); ///< Reads the file afresh.
};

class Dialect {
public:
    virtual ~Dialect() = default;

    virtual std::string_view creator(const Reading& reading) const = 0;

    /// Sees each event that has a time before any is translated: one at a time, in no fixed order.
    virtual void survey(const Event& /*event*/) { }
    virtual void prepare(const RowMetadata& /*metadata*/) { }

    /// On several threads, for events with valid times. Returns false for those that have their plain meaning.
    virtual bool translate(const Event& event, Translator& out) const = 0;

    /// These may amend what the file's metadata suggests.
    virtual void amendRow(const Row& /*row*/, RowPlace& /*place*/) const { }
    virtual void amendProcess(std::string_view /*owner*/, StagedProcess& /*process*/) const { }
};

/// Surveys the file, then translates it.
void stageDialect(const std::filesystem::path& file, Stage& stage, Dialect& dialect);

template <class SomeDialect>
void stageAs(const std::filesystem::path& file, Stage& stage)
{
    SomeDialect dialect;
    stageDialect(file, stage, dialect);
}

/// Reads PyTorch's and plain files, in one pass, unless one of `others` claims the file.
void stageKinetoOr(std::span<const DialectEntry> others, const std::filesystem::path& file, Stage& stage);

extern const DialectEntry rocprofDialect;
extern const DialectEntry tauDialect;
extern const DialectEntry tensorFlowDialect;

} // namespace warpline::chrome
