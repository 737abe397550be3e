#include "tests/faults/parsers.h"

#include "collector/archive/conversion.h"
#include "model/analysis/findings.h"
#include "model/import/chrome/json_events.h"
#include "model/import/otf2/decoder.h"
#include "model/index/cache.h"
#include "model/index/index.h"
#include "model/query/call_tree.h"
#include "model/query/filter_text.h"
#include "model/query/functions.h"
#include "model/query/quantity_series.h"
#include "model/query/timeline.h"
#include "model/remote/session.h"
#include "model/report/report.h"
#include "model/trace/bytes.h"
#include "model/values/value_report.h"
#include "model/view/view_fit.h"
#include "tests/faults/samples.h"
#include "tests/model/every_query.h"
#include "tests/support/scratch.h"
#include "tests/support/value_writer.h"

#include <fcntl.h>

#include <future>

namespace warpline::test {
namespace {

using std::filesystem::path;

void useWholeTrace(const Trace& trace)
{
    const Scope all{trace.definitions().wholeRange()};
    for (const Report& report : allReports())
        report.produce(trace, all, [](CellRow) {}, {});
    RowsQuery rows{all.range, 50};
    for (const LocationId location : matchingLocations(trace.definitions(), {}))
        rows.rows.push_back({{location}});
    queryRows(trace, rows);
    queryDiagnosis(trace, all);
}

void openAndUse(const path& sample)
{
    // Two inputs may well have one size and one time.
    remove_all(cacheFolder());
    useWholeTrace(Trace::open(sample));
}

/// The first byte of an input picks one of the files, and the rest takes its place.
ParserTrial trialOfSamples(const std::vector<path>& samples, void (*use)(const path& sample),
                           std::string_view extension = {})
{
    std::vector<std::pair<path, path>> files;
    ParserTrial trial;
    for (const path& sample : samples) {
        for (const path& file : filesUnder(sample)) {
            if (extension.empty() || file.extension() == extension) {
                trial.seeds.push_back(static_cast<char>(files.size()) + contentOf(file));
                files.emplace_back(sample, file);
            }
        }
    }
    trial.run = [files, use, seeds = trial.seeds, last = std::size_t{0}](const std::string& input) mutable {
        setContent(files[last].second, seeds[last].substr(1));
        last = static_cast<std::uint8_t>(input[0]) % files.size();
        setContent(files[last].second, input.substr(std::min<std::size_t>(input.size(), 1)));
        use(files[last].first);
    };
    return trial;
}

ParserTrial trialOfFiles(const path& folder, std::initializer_list<const char*> formats,
                         std::string_view extension = {}, void (*use)(const path& sample) = openAndUse)
{
    std::vector<path> samples;
    for (const char* format : formats)
        writeSample(format, samples.emplace_back(folder / format));
    return trialOfSamples(samples, use, extension);
}

/// The decoder alone gets through a thousand times as many inputs.
ParserTrial trialOfDecoder(const path& folder)
{
    struct Ignorer {
        static bool time(std::uint64_t /*ticks*/) { return true; }
        void call(bool /*leaves*/, std::uint64_t /*region*/) { }
        void event(const otf2::Event& /*event*/) { }
    };
    ParserTrial trial = trialOfFiles(folder, {"otf2", "converted-otf2"}, ".evt");
    for (std::string& seed : trial.seeds)
        seed = seed.substr(1, 2000);
    trial.run = [file = folder / "events"](const std::string& input) {
        setContent(file, input);
        otf2::LocalDefinitions local;
        local.read(file, 1024);
        otf2::Event event;
        Ignorer ignorer;
        for (otf2::ChunkReader chunk(file, 1024); chunk.next();)
            decodeChunk(chunk, local, event, ignorer);
    };
    return trial;
}

/// Without the index and the reports, which take most of the time.
void convertSampleJournals(const path& sample)
{
    const ScratchFolder output;
    archive::convertJournals(sample / "journals", output.path());
}

/// The syntax alone, plain and as gzip, in batches that are small enough for an input to have several.
ParserTrial trialOfFraming(const path& folder)
{
    ParserTrial trial = trialOfFiles(folder, {"json", "json-gz"});
    for (std::string& seed : trial.seeds)
        seed = seed.substr(1, 4000);
    trial.seeds.emplace_back(R"([{"ph":"X","ts":1e3,"dur":NaN,"name":"a\q","args":{"n":[1,{}],}},{"ph":"B",)");
    trial.run = [file = folder / "events"](const std::string& input) {
        setContent(file, input);
        chrome::looksLikeJson(input);
        chrome::contentOf(file);
        chrome::readEvents(file, {[](std::span<const chrome::Event>) {}, {}}, 300);
    };
    return trial;
}

Trace openSample(const path& folder)
{
    writeSample("otf2", folder / "run");
    return Trace::open(folder / "run");
}

ParserTrial trialOfIndex(const path& folder)
{
    return {{contentOf(openSample(folder).index().sections().files().front())},
            [file = folder / "index"](const std::string& input) {
                setContent(file, input);
                useWholeTrace(Trace(std::make_shared<const Index>(File(file, O_RDONLY))));
            }};
}

ParserTrial trialOfViews(const path& folder)
{
    return {{contentOf(WARPLINE_TESTS_DIR "/app/gui/version1.wlview")},
            [trace = openSample(folder), file = folder / "view"](const std::string& input) {
                setContent(file, input);
                const SavedView view = fitView(readView(file), trace.definitions()).view;
                queryFunctions(trace.annotated(view.annotations),
                               {view.range.value_or(trace.definitions().wholeRange()), view.filter});
            }};
}

/// The first byte picks among derived counters and the texts of options.
ParserTrial trialOfExpressions(const path& folder)
{
    const Trace trace = openSample(folder);
    const std::vector<NamedCounter> counters = queryNamedCounters(trace);
    const std::string counter = spelledInExpression(counters.at(0).name);
    return {{"0max(abs(-" + counter + "), 1.5e3) / (2 * rate(" + counter + ")) + min(share(MPI), value(\"x\"))",
             "0" + counter + " - 1", "10-2,7", "21.5e-3s", "364KiB", "40-3,9"},
            [trace, counters](const std::string& input) {
                const std::string text = input.substr(std::min<std::size_t>(input.size(), 1));
                if (input[0] == '1')
                    parseRanks(text, trace.definitions().processes.size());
                else if (input[0] == '2')
                    parseTime(text);
                else if (input[0] == '3')
                    parseBytes(text);
                else if (input[0] == '4')
                    parseTags(text);
                else
                    queryQuantity(trace,
                                  {parseQuantity(text, trace.definitions(), counters),
                                   {trace.definitions().wholeRange(), 4},
                                   {},
                                   {{LocationId{0}}}});
            }};
}

ParserTrial trialOfValues(const path& folder)
{
    const auto write = [](const path& run, double last) {
        ValueWriter writer(run);
        const std::array<std::int32_t, 3> cells{1, 2, 3};
        writer.add("u", {1, 2, 3}).add("cells", values::Type::Int32, cells.data(), cells.size());
        writer.add("lost", values::Type::Float, nullptr, 4).add("u", {1, NAN, last});
        return writer.file;
    };
    write(folder / "base", 3);
    const path file = write(folder / "new", 4);
    return {{contentOf(file)}, [folder, file](const std::string& input) {
                setContent(file, input);
                std::ostringstream out;
                writeValueComparison(out, TableFormat::Json, values::compareValues(folder / "base", folder / "new", {}),
                                     {});
                values::errorOverElements(folder / "base", folder / "new", {0, "u", 2}, {}, 10);
            }};
}

ParserTrial trialOfProtocol(const path& folder)
{
    const Trace trace = openSample(folder);
    const auto served = std::make_shared<remote::ServedTrace>();
    served->setOpened({trace});
    ParserTrial trial{{remote::Greeting{}.line()}};
    for (remote::Request request :
         everyRequest(trace, {trace.definitions().wholeRange(), {{ProcessId{0}, ProcessId{1}}}})) {
        request.groups.resize(trial.seeds.size() % 10 == 0, {.name = "Mine", .match = "^MPI"});
        trial.seeds.push_back(toBytes(request));
    }
    trial.seeds.push_back(remote::packFrame(trial.seeds.back()));
    trial.run = [served](const std::string& input) {
        if (remote::Greeting::parse(input))
            return;
        const std::string message
            = input.starts_with("\x28\xb5\x2f\xfd") ? remote::unpackFrame(input, remote::largestRequest) : input;
        if (fromBytes<remote::Request>(message).query.empty())
            return;
        std::promise<remote::Reply> answer;
        remote::Session session(*served, remote::Session::Asker::Client, [&](const std::string& bytes) {
            if (auto reply = fromBytes<remote::Reply>(bytes); reply.kind >= remote::ReplyKind::Done)
                answer.set_value(std::move(reply));
        });
        session.receive(message);
        if (const remote::Reply reply = answer.get_future().get(); reply.kind != remote::ReplyKind::Done)
            throw Error(reply.content);
    };
    return trial;
}

} // namespace

std::span<const Parser> allParsers()
{
    static constexpr std::array parsers{
        Parser{"decoder", 1000, trialOfDecoder},
        Parser{"events", 15,
               [](const path& folder) {
                   return trialOfFiles(folder, {"otf2", "converted-otf2"}, ".evt");
               }},
        Parser{"definitions", 15,
               [](const path& folder) {
                   return trialOfFiles(folder, {"otf2", "converted-otf2"}, ".def");
               }},
        Parser{"journals", 8, [](const path& folder) { return trialOfFiles(folder, {"journals"}); }},
        Parser{"records", 40,
               [](const path& folder) { return trialOfFiles(folder, {"journals"}, {}, convertSampleJournals); }},
        Parser{"modules", 40,
               [](const path& folder) { return trialOfSamples(writeModuleSamples(folder), openAndUse, ".journal"); }},
        Parser{"framing", 500, trialOfFraming},
        Parser{"json", 15,
               [](const path& folder) {
                   return trialOfFiles(folder, {"json", "converted-json"});
               }},
        Parser{"otf", 20, [](const path& folder) { return trialOfFiles(folder, {"otf"}); }},
        Parser{"nsight", 20, [](const path& folder) { return trialOfFiles(folder, {"nsight"}); }},
        Parser{"index", 300, trialOfIndex},
        Parser{"views", 500, trialOfViews},
        Parser{"expressions", 2000, trialOfExpressions},
        Parser{"values", 500, trialOfValues},
        Parser{"protocol", 1500, trialOfProtocol}};
    return parsers;
}

} // namespace warpline::test
