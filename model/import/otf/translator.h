// Puts the events of one of OTF's streams, which may hold several processes, on the stage.
#pragma once

#include "model/import/otf/copies.h"
#include "model/import/otf/record_reader.h"

namespace warpline::otf {

class Translator {
public:
    Translator(const Catalogue& catalogue, Stage& stage, Token stream, ProblemLog& problems, CopyMessages& copies);

    void read(const std::filesystem::path& path);

private:
    /// Where an event stands on its track. Orders are even, which leaves room for an end that has no record.
    struct Moment {
        std::int64_t time = INT64_MIN;
        std::uint64_t order = 0;
    };

    struct Value {
        StringId name;
        ValueType type;
        std::uint64_t bits;
    };

    struct Frame {
        Token token;
        const FunctionMeaning* function;
        Moment start;
        bool launched = false; ///< It, or a call around it, stands for a launch.
        std::vector<Value> values; ///< Of work, which is written when it ends.
    };

    struct ProcessState {
        const Place* place = nullptr;
        Moment now;
        bool awaitsEnd = false; ///< It has a record of its beginning, and none yet of its end.
        std::vector<Frame> stack;
        std::array<std::optional<std::uint64_t>, indexOf(KernelDetail::None)> details;
        std::map<std::pair<Token, std::uint32_t>, std::vector<Copy>> copies; ///< By group and tag.
        std::map<std::uint64_t, std::pair<Moment, CollectivePart>> collectives;
        std::map<std::uint64_t, Moment> fileOperations;
    };

    /// Calls handle() with m_process at `ticks`, unless the event has no valid place or time.
    template <class Handle>
    void at(std::uint64_t ticks, Token process, Handle&& handle)
    {
        if (advance(ticks, process))
            handle();
    }

    bool advance(std::uint64_t ticks, Token process);
    void problem(ProblemKind kind, std::string_view detail, std::uint64_t count = 1);
    void undefined(std::string_view what, Token token);
    void point(Moment moment) { m_writer.point(m_process->place->track, moment.time, moment.order); }
    void finishProcess(bool cut);

    // translator.cpp
    void listenToCalls();
    void enter(Token token, OTF_KeyValueList* list);
    void leave(Token token, OTF_KeyValueList* list);
    void closeFrame(OTF_KeyValueList* list);
    void sample(Token token, std::uint64_t value);

    // translator_values.cpp
    void describeCall(Frame& frame, OTF_KeyValueList* list, bool entering);
    const Place* readValues(OTF_KeyValueList* list, std::vector<Value>& values);
    Value valueOf(OTF_KeyValueList* list, const OTF_KeyValuePair& pair, StringId name);
    void addStream(const Place& stream, std::vector<Value>& values) const;
    void writeValues(const std::vector<Value>& values);
    void writeValues(OTF_KeyValueList* list);
    /// For a record that writes no event of its own yet.
    void noteValues(OTF_KeyValueList* list);

    // translator_transfers.cpp
    void listenToTransfers();
    void listenToOperations();
    CommunicatorId communicatorOf(Token group);
    void message(bool sends, Token peer, Token group, std::uint32_t tag, std::uint64_t bytes, OTF_KeyValueList* list);
    void oneSided(OneSidedKind kind, Token origin, Token target, Token group, std::uint32_t tag, std::uint64_t bytes,
                  OTF_KeyValueList* list);
    void endCopies(Token group, std::uint32_t tag);
    CollectivePart collectiveOf(Token operation, Token group, Token root, std::uint64_t sent, std::uint64_t received);
    void writeCollective(Moment start, Moment end, const CollectivePart& part);
    void writeFileOperation(Moment start, Moment end, Token file, std::uint32_t operation, std::uint64_t bytes);
    Moment after(std::uint64_t ticks, std::uint64_t duration) const;

    const Catalogue& m_catalogue;
    Stage& m_stage;
    Token m_stream;
    ProblemLog& m_problems;
    CopyMessages& m_copyMessages;
    RecordReader m_reader{m_problems};
    StageWriter m_writer{m_stage.spool()};

    std::map<Token, ProcessState> m_processes;
    ProcessState* m_process = nullptr;
    std::uint64_t m_order = 0;
    std::vector<Value> m_values;
    std::unordered_map<Token, const FunctionMeaning*> m_functions;
    std::unordered_map<Token, CommunicatorId> m_communicators;
    std::unordered_map<Token, StringId> m_windows;
    std::unordered_map<std::uint32_t, StringId> m_fileOperations;
    StringId m_deviceFact;
    StringId m_streamFact;
};

} // namespace warpline::otf
