// A converted trace gives the same answers as its source, whose own answers the other suites check by brute force.
#include "model/export/convert/convert.h"
#include "model/export/table_writer.h"
#include "model/index/lane.h"
#include "model/query/details.h"
#include "tests/model/random_trace.h"
#include "tests/support/compare.h"
#include "tests/support/refusal.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QStandardPaths>

#include <algorithm>

namespace warpline::test {
namespace {

using ConvertedLines = std::vector<std::string>;

constexpr std::array convertedNames{"folder", "named.otf2", "plain.json", "packed.json.gz"};

Scope everythingIn(const Trace& trace)
{
    return {trace.definitions().wholeRange(), {}};
}

/// Sorted, since rows with equal figures come in no promised order. `zero` is taken from each instant, and the columns
/// that are `ignored` are left out.
ConvertedLines reportLines(const Trace& trace, std::string_view name, const Scope& scope, Nanoseconds zero = {},
                           std::initializer_list<std::string_view> ignored = {})
{
    const Report& report = findReport(name);
    ConvertedLines lines;
    const auto addRow = [&](CellRow cells) {
        std::string& line = lines.emplace_back();
        auto column = report.columns.begin();
        for (Cell cell : cells) {
            const std::string_view heading = *column++;
            if (std::ranges::count(ignored, heading) > 0 || std::holds_alternative<std::monostate>(cell))
                continue;
            if (heading == "start_ns" || heading == "launch_ns" || heading == "send_ns" || heading == "receive_ns")
                cell = std::get<std::int64_t>(cell) - zero.count();
            std::visit(
                [&](auto value) {
                    if constexpr (!std::is_same_v<decltype(value), std::monostate>)
                        line += fmt::format("{}={} ", heading, value);
                },
                cell);
        }
    };
    report.produce(trace, scope, addRow, {});
    std::ranges::sort(lines);
    return lines;
}

constexpr std::array convertedReports{"functions",
                                      "kernels",
                                      "launches",
                                      "transfers",
                                      "messages",
                                      "message-list",
                                      "collectives",
                                      "call-tree",
                                      "io",
                                      "counters",
                                      "cuda_gpu_kern_sum",
                                      "cuda_api_sum",
                                      "cuda_gpu_mem_time_sum",
                                      "cuda_gpu_mem_size_sum",
                                      "nvtx_sum"};

std::string callInWords(const Trace& trace, std::optional<CallId> id)
{
    if (!id)
        return "none";
    const Call call = queryCall(trace, *id);
    const Function& function = trace.definitions()[call.function];
    return fmt::format("{} lane {}: {} ({}) {}-{} depth {} {}", trace.definitions().fullName(id->lane.location),
                       id->lane.number, function.rawName, groupName(function.group), call.start.count(),
                       call.end.count(), call.depth, call.resumed ? "resumed" : "");
}

/// All reports, the places, both sides of each message, and the details of each lane's first calls.
ConvertedLines portraitOf(const Trace& trace)
{
    const Definitions& definitions = trace.definitions();
    ConvertedLines lines{fmt::format("lasts {}", definitions.duration.count())};
    for (const char* report : convertedReports)
        std::ranges::move(reportLines(trace, report, everythingIn(trace)), std::back_inserter(lines));
    visitMessages(trace, everythingIn(trace), [&](const Message& message) {
        lines.push_back(fmt::format(
            "{} / {} / {} / {}", callInWords(trace, message.sendCall), callInWords(trace, message.sendDoneCall),
            callInWords(trace, message.receivePostCall), callInWords(trace, message.receiveCall)));
    });
    for (std::size_t i = 0; i < definitions.locations.size(); ++i) {
        const Location& location = definitions.locations[i];
        lines.push_back(fmt::format("{} on {}: {} {} {}", definitions.fullName(LocationId(i)),
                                    definitions[definitions[location.process].node].name, indexOf(location.kind),
                                    location.device, location.stream));
        for (const LaneId id : lanesOf(definitions, {LocationId(i)})) {
            const Lane lane(trace.index(), id);
            for (std::uint64_t record = 0; record < std::min<std::uint64_t>(lane.size(), 300); ++record) {
                if (!pushes(lane.codes[record]))
                    continue;
                const CallDetails details = queryCallDetails(trace, {id, record});
                lines.push_back(callInWords(trace, details.call.id) + " by "
                                + callInWords(trace, details.operation ? details.operation->launch : std::nullopt));
                for (const Fact& fact : details.facts)
                    lines.back() += fmt::format("; {}: {}", fact.name, fact.value);
            }
        }
    }
    return lines;
}

/// The first line that differs, or nothing.
std::string firstDifference(const ConvertedLines& actual, const ConvertedLines& expected)
{
    const auto [is, should] = std::ranges::mismatch(actual, expected);
    if (is == actual.end() && should == expected.end())
        return {};
    return fmt::format("'{}' for '{}'", is == actual.end() ? "" : *is, should == expected.end() ? "" : *should);
}

/// Rank 0 has tasks, odd names and facts, a file and counters. Rank 1 has requests and a stream of two lanes.
void writeAwkwardTrace(SmallTrace& small)
{
    Otf2Writer& writer = small.writer();
    OTF2_EvtWriter* first = small.events(0);
    OTF2_EvtWriter* second = small.events(1);
    const std::unique_ptr<OTF2_AttributeList, decltype(&OTF2_AttributeList_Delete)> owner(OTF2_AttributeList_New(),
                                                                                          &OTF2_AttributeList_Delete);
    OTF2_AttributeList* list = owner.get();
    const auto number = [&](const char* name, std::uint64_t value) {
        OTF2_AttributeList_AddUint64(list, writer.attribute(name, OTF2_TYPE_UINT64), value);
    };
    const OTF2_LocationRef stream = writer.addStream(1, 2, "CUDA[2:7] (halo)");
    const OTF2_LocationRef lane = writer.addLane(stream);
    const OTF2_RmaWinRef window = writer.addWindow("field", 0);
    const OTF2_CommRef reversed = writer.addCommunicator("reversed", {1, 0});

    OTF2_EvtWriter_MeasurementOnOff(first, nullptr, 0, OTF2_MEASUREMENT_ON);
    small.calls(0, "5+main 5+same 9+empty 9-empty 9-same 9+empty 9-empty");
    number("device", 3);
    OTF2_AttributeList_AddDouble(list, writer.attribute("share", OTF2_TYPE_DOUBLE), 2);
    OTF2_AttributeList_AddInt64(list, writer.attribute("offset", OTF2_TYPE_INT64), -4);
    const OTF2_RegionRef odd = writer.region("say \"hi\"\n\\ <b>·", OTF2_PARADIGM_NONE, OTF2_REGION_ROLE_FILE_IO);
    OTF2_EvtWriter_Enter(first, list, 10, odd);
    for (const char* word : {"one", "two"})
        OTF2_EvtWriter_ParameterString(first, nullptr, 11, writer.parameter("word", OTF2_PARAMETER_TYPE_STRING),
                                       writer.string(word));
    OTF2_EvtWriter_RmaPut(first, nullptr, 12, window, 1, 64, 1);
    OTF2_EvtWriter_Metric(first, nullptr, 13, writer.counter("memory", "bytes", OTF2_METRIC_ABSOLUTE_NEXT), 1,
                          std::array<OTF2_Type, 1>{OTF2_TYPE_UINT64}.data(),
                          std::array{OTF2_MetricValue{.unsigned_int = (1ULL << 60) + 1}}.data());
    OTF2_EvtWriter_Leave(first, nullptr, 14, odd);
    OTF2_EvtWriter_ThreadTaskSwitch(first, nullptr, 20, 0, 0, 1);
    small.calls(0, "20+task");
    OTF2_EvtWriter_ThreadTaskSwitch(first, nullptr, 25, 0, 0, 0);
    OTF2_EvtWriter_ThreadTaskSwitch(first, nullptr, 30, 0, 0, 1);
    small.calls(0, "35-task");
    OTF2_EvtWriter_ThreadTaskSwitch(first, nullptr, 35, 0, 0, 0);
    small.send(0, 1, 40, 1).send(0, 1, 42, 2).calls(0, "44+MPI_Isend");
    OTF2_EvtWriter_MpiIsend(first, nullptr, 44, 1, 0, 0, 3, 9);
    small.calls(0, "45-MPI_Isend 50+MPI_Wait");
    OTF2_EvtWriter_MpiIsendComplete(first, nullptr, 52, 9);
    small.calls(0, "52-MPI_Wait").send(0, 1, 55, 4).calls(0, "80+MPI_Bcast");
    OTF2_EvtWriter_MpiCollectiveBegin(first, nullptr, 80);
    OTF2_EvtWriter_MpiCollectiveEnd(first, nullptr, 90, OTF2_COLLECTIVE_OP_BCAST, reversed, 0, 0, 8);
    small.calls(0, "90-MPI_Bcast 100-main");

    // The second receive is posted outside any MPI call, and the third completes before it.
    small.calls(1, "5+main").receive(1, 0, 41, 1);
    OTF2_EvtWriter_MpiIrecvRequest(second, nullptr, 43, 1);
    small.receive(1, 0, 46, 3).calls(1, "48+MPI_Wait");
    OTF2_EvtWriter_MpiIrecv(second, nullptr, 49, 0, 0, 0, 2, 1);
    small.calls(1, "49-MPI_Wait");
    number("WARPLINE::CORRELATION", 77);
    const OTF2_RegionRef launch = writer.region("cudaGraphLaunch", OTF2_PARADIGM_CUDA, OTF2_REGION_ROLE_WRAPPER);
    OTF2_EvtWriter_Enter(second, list, 50, launch);
    OTF2_EvtWriter_Leave(second, nullptr, 51, launch);
    small.calls(1, "70+MPI_Ibcast");
    OTF2_EvtWriter_NonBlockingCollectiveRequest(second, nullptr, 70, 5);
    small.calls(1, "71-MPI_Ibcast 85+MPI_Wait");
    OTF2_EvtWriter_NonBlockingCollectiveComplete(second, nullptr, 88, OTF2_COLLECTIVE_OP_BCAST, reversed, 0, 8, 0, 5);
    small.calls(1, "88-MPI_Wait 100-main");

    const OTF2_RegionRef kernel = writer.region("_Z5saxpyPf", OTF2_PARADIGM_CUDA);
    for (const OTF2_LocationRef place : {stream, lane}) {
        number("WARPLINE::CORRELATION", 77);
        for (const char* axis : {"WARPLINE::GRID_X", "WARPLINE::GRID_Y", "WARPLINE::GRID_Z"})
            number(axis, 2);
        const OTF2_TimeStamp start = place == stream ? 60 : 65;
        OTF2_EvtWriter_Enter(small.events(place), list, start, kernel);
        for (const char* name : {"threads per block", "registers per thread", "dynamic shared memory"}) {
            OTF2_EvtWriter_ParameterUnsignedInt(small.events(place), nullptr, start,
                                                writer.parameter(name, OTF2_PARAMETER_TYPE_UINT64), 32);
        }
        OTF2_EvtWriter_Leave(small.events(place), nullptr, start + 10, kernel);
    }
}

} // namespace

class ConvertTest : public QObject {
    Q_OBJECT

    Trace converted(const Trace& source, const char* name, const Scope& scope)
    {
        const std::filesystem::path folder = m_folder / std::to_string(++m_conversions);
        std::filesystem::create_directory(folder);
        m_output = folder / name;
        m_losses = fmt::to_string(fmt::join(convertTrace(source, scope, m_output), " "));
        return Trace::open(m_output);
    }

    Trace converted(const Trace& source, const char* name) { return converted(source, name, everythingIn(source)); }

    ScratchFolder m_folder;
    SmallTrace m_awkward{2};
    int m_conversions = 0;
    std::filesystem::path m_output;
    std::string m_losses;

private slots:
    void initTestCase() { writeAwkwardTrace(m_awkward); }

    void aWholeTraceIsTheSameInEachFormatAndThroughAllInARow()
    {
        for (const Trace& source : {m_awkward.open(), randomTraces()[0].trace, randomTraces()[1].trace}) {
            const ConvertedLines expected = portraitOf(source);
            Trace trace = source;
            for (const char* name : {"plain.json", "folder", "packed.json.gz", "named.otf2"}) {
                trace = converted(trace, name);
                COMPARE_IN(name, firstDifference(portraitOf(trace), expected), "");
                COMPARE_IN(name, problemsText(trace), problemsText(source));
            }
        }
    }

    void aCutGivesTheReportsOfItsScope()
    {
        const RandomTrace& random = randomTraces()[1];
        for (const Scope& scope : random.scopes) {
            const Nanoseconds zero = std::max(scope.range.from, Nanoseconds{0});
            if (zero >= std::min(scope.range.to, random.trace.definitions().duration))
                continue;
            const char* name = m_conversions % 2 == 0 ? "folder" : "plain.json";
            const Trace cut = converted(random.trace, name, scope);
            const bool hidesCalls = scope.filter.narrowsCalls();
            for (const std::string_view report : convertedReports) {
                const auto linesOf = [&](const Trace& trace, const Scope& part, Nanoseconds start) {
                    return reportLines(trace, report, part, start, {"launch_ns", hidesCalls ? "exclusive_ns" : ""});
                };
                if (report == "call-tree" && hidesCalls)
                    continue;
                COMPARE_IN(fmt::format("{} of {}, {}", report, name, describe(scope)),
                           firstDifference(linesOf(cut, everythingIn(cut), {}), linesOf(random.trace, scope, zero)),
                           "");
            }
        }
    }

    void aCutClipsBoxesButKeepsTheKernelsThatStartInItWhole()
    {
        for (const char* name : convertedNames) {
            const Trace cut = converted(m_awkward.open(), name, {{Nanoseconds{62}, Nanoseconds{68}}, {{ProcessId{1}}}});
            COMPARE_TEXT(functionsText(cut), "main 1 6 6, saxpy(float*) 2 9 9");
            COMPARE_TEXT(reportText(cut, "launches"), "saxpy(float*),1,2,7,3,10,,2x2x2,32x1x1,32,32");
            QVERIFY(cut.definitions().processes[0].absent);
            QCOMPARE(cut.definitions().locations.size(), 2U);
            VERIFY_CONTAINS(m_losses, "only as clipped boxes: 1.");
            VERIFY_CONTAINS(m_losses, "so that it is unknown: 1.");
        }
    }

    void aClippedKernelStaysWholeWhenACollectiveHasMadeTheCutLonger()
    {
        const Scope scope{{Nanoseconds{62}, Nanoseconds{72}}, {}};
        Trace cut = converted(m_awkward.open(), "folder", scope);
        QVERIFY(cut.definitions().duration.count() > 13);
        for (const char* name : {"plain.json", "folder"}) {
            cut = converted(cut, name);
            COMPARE_TEXT(reportText(cut, "launches"), "saxpy(float*),1,2,7,3,10,,2x2x2,32x1x1,32,32");
        }
    }

    void anExtraLaneMovesUpIfTheCutLeavesTheFirstEmpty()
    {
        for (const char* name : convertedNames) {
            const Trace cut = converted(m_awkward.open(), name, {{Nanoseconds{72}, Nanoseconds{74}}, {}});
            QCOMPARE(cut.definitions().locations.back().lanes, 1U);
            COMPARE_TEXT(functionsText(cut), "main 2 4 4, saxpy(float*) 1 2 2");
        }
    }

    void aCollectiveThatOneRankBeganBeforeTheCutStaysOneInstance()
    {
        SmallTrace small(2);
        for (OTF2_LocationRef rank = 0; rank < 2; ++rank) {
            for (const OTF2_TimeStamp start : {10 * rank, 30 + rank}) {
                const OTF2_CollectiveOp kind = start < 30 ? OTF2_COLLECTIVE_OP_BARRIER : OTF2_COLLECTIVE_OP_ALLREDUCE;
                small.calls(rank, fmt::format("{}+collective", start));
                OTF2_EvtWriter_MpiCollectiveBegin(small.events(rank), nullptr, start);
                OTF2_EvtWriter_MpiCollectiveEnd(small.events(rank), nullptr, start + 15, kind, 0, OTF2_UNDEFINED_UINT32,
                                                4, 4);
                small.calls(rank, fmt::format("{}-collective", start + 15));
            }
        }
        for (const char* name : convertedNames) {
            COMPARE_TEXT(
                reportText(converted(small.open(), name, {{Nanoseconds{5}, Nanoseconds{40}}, {}}), "collectives"),
                "allreduce,world,1,8,30 | barrier,world,1,4,15");
        }
    }

    void theJsonIsPlainChromeToOtherViewers()
    {
        converted(m_awkward.open(), "plain.json");
        const QJsonArray events = QJsonDocument::fromJson(contentOf(m_output).c_str())["traceEvents"].toArray();
        std::map<QString, int> counts;
        for (const auto& event : events)
            ++counts[event.toObject()["ph"].toString() + event.toObject()["cat"].toString()];
        for (const char* ends : {"sac2g", "fac2g", "Xkernel"})
            QCOMPARE(counts[ends], 2);
        for (const char* ends : {"smessage", "fmessage"})
            QCOMPARE(counts[ends], 3);
        QCOMPARE(counts["C"], 1);
        VERIFY_CONTAINS(contentOf(m_output), R"("ts":0.060,"dur":0.010)");
        VERIFY_CONTAINS(contentOf(m_output), R"("grid":[2,2,2],"block":[32,1,1],"registers per thread":32)");
    }

    void otf2PrintAcceptsTheArchive()
    {
        if (QStandardPaths::findExecutable("otf2-print").isEmpty())
            QSKIP("otf2-print is not installed");
        for (const Trace& source : {m_awkward.open(), randomTraces()[1].trace}) {
            converted(source, "named.otf2");
            QCOMPARE(QProcess::execute("otf2-print", {"--silent", "-Werror", m_output.c_str()}), 0);
        }
    }

    void onlyAnEarlierResultIsReplaced()
    {
        const Trace source = m_awkward.open();
        const auto convertTo = [&](const std::filesystem::path& output) {
            return refusalOf([&] {
                checkTraceOutput(m_awkward.anchor(), output);
                convertTrace(source, everythingIn(source), output);
            });
        };
        for (const char* name : convertedNames) {
            converted(randomTraces()[0].trace, name);
            COMPARE_TEXT(convertTo(m_output), notRefused);
            COMPARE_TEXT(functionsText(Trace::open(m_output)), functionsText(source));
            VERIFY_CONTAINS(refusalOf([&] { checkTraceOutput(m_output, m_output); }), "part of the trace");
        }
        VERIFY_CONTAINS(convertTo(m_output.parent_path()), "holds other things");
        VERIFY_CONTAINS(convertTo(m_awkward.anchor().parent_path()), "part of the trace");
        SmallTrace recording;
        VERIFY_CONTAINS(convertTo(recording.calls(0, "0+a 1-a").anchor()), "did not write");
        VERIFY_CONTAINS(convertTo(m_folder / "absent/part.json"), "No such file");
    }

    void theNameOfAnotherFormatIsRefusedUnlessItIsAFolders()
    {
        const ScratchFolder folder;
        const auto refusal
            = [&](const char* name) { return refusalOf([&] { checkTraceOutput(m_awkward.anchor(), folder / name); }); };
        for (const char* name : {"part.otf", "part.sqlite", "part.tar.gz"})
            VERIFY_CONTAINS(refusal(name), "traces are not written as .");
        for (const char* name : {"part.otf/", "run.2"})
            checkTraceOutput(m_awkward.anchor(), folder / name);
    }

    void aCancelledConversionLeavesNothing()
    {
        const ScratchFolder folder;
        const Trace source = m_awkward.open();
        std::stop_source stop;
        stop.request_stop();
        for (const char* name : convertedNames)
            QVERIFY_THROWS_EXCEPTION(Cancelled,
                                     convertTrace(source, everythingIn(source), folder / name, stop.get_token()));
        QVERIFY(std::filesystem::is_empty(folder.path()));
    }

    void aLoneHighRankIsNotWrittenAsThousandsOfEmptyFiles()
    {
        setContent(m_folder / "high.json",
                   R"({"distributedInfo":{"rank":200000},"traceEvents":[{"ph":"X","name":"a","ts":1,"dur":5}]})");
        const Trace source = Trace::open(m_folder / "high.json");
        const ScratchFolder folder;
        const std::string refusal = refusalOf([&] { convertTrace(source, everythingIn(source), folder / "run"); });
        VERIFY_CONTAINS(refusal, "lacks 200,000");
        QVERIFY(std::filesystem::is_empty(folder.path()));
        convertTrace(source, everythingIn(source), folder / "run.json");
    }

    void aLaterVersionOfTheJsonIsRefused()
    {
        setContent(m_folder / "later.json", R"({"warpline": {"version": 2}, "traceEvents": []})");
        VERIFY_CONTAINS(refusalToOpen(m_folder / "later.json"), "a later Warpline");
        setContent(m_folder / "damaged.json", R"({"warpline": {"version": 1}, "traceEvents": []})");
        VERIFY_CONTAINS(refusalToOpen(m_folder / "damaged.json"), "damaged");
    }

    void hugeCountsInTheJsonCostNothing()
    {
        const auto open = [&](const char* name, std::uint64_t ranks) {
            std::string locations;
            for (int i = 0; i < 100; ++i) {
                locations += R"({"lanes":1000000,"name":"t","kind":"thread","device":-1,"stream":-1,"tid":)"
                    + std::to_string(i * 1'000'000) + (i < 99 ? "}," : "}");
            }
            setContent(m_folder / name,
                       R"({"warpline":{"version":1,"creator":"","start_ns":0,"end_ns":9,"functions":[],"counters":[],)"
                       R"("communicators":[],"markers":[],"problems":[],"ranks":)"
                           + std::to_string(ranks) + R"(,"processes":[{"pid":0,"name":"p","node":"n","locations":[)"
                           + locations + R"(]}]},"traceEvents":[]})");
            return Trace::open(m_folder / name);
        };
        const Trace trace = open("lanes.json", 1);
        QCOMPARE(trace.definitions().locations.size(), std::size_t{100});
        const std::string refusal = refusalOf([&] { open("ranks.json", 4'000'000'000); });
        VERIFY_CONTAINS(refusal, "4000000000 ranks");
    }

    /// The files hold the awkward trace as version 1 wrote it. Never replace them.
    void version1StaysReadable()
    {
        const QString archive = WARPLINE_STORED_DIR "/converted-version-1.tar.gz";
        QCOMPARE(QProcess::execute("tar", {"-xzf", archive, "-C", m_folder.path().c_str()}), 0);
        for (const char* name : {"version-1.otf2", "version-1.json"})
            COMPARE_IN(name, firstDifference(portraitOf(Trace::open(m_folder / name)), portraitOf(m_awkward.open())),
                       "");
    }
};

WARPLINE_SUITE(convert, ConvertTest)

} // namespace warpline::test

#include "convert_test.moc"
