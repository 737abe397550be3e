#include "model/import/chrome/json_events.h"
#include "model/import/chrome/json_limits.h"
#include "model/trace/errors.h"
#include "tests/support/compare.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <nlohmann/json.hpp>
#include <zlib.h>

#include <bit>
#include <mutex>
#include <random>

namespace warpline::test::json_reading {

// The bodies stand apart, since moc misreads raw strings.
class JsonReadingTest : public QObject {
    Q_OBJECT

private slots:
    void validFilesAgreeWithAnotherParser();
    void aCutAnywhereKeepsEachWholeEvent();
    void aChangedByteCostsAtMostItsEvent();
    void allFormsOfTheFileAreRead();
    void looseEndsAndCommasAreRepaired();
    void bareWordsAreKeptAsText();
    void faultyStringsAreKept();
    void aMalformedEventCostsOnlyItself();
    void aMalformedMemberCostsOnlyItself();
    void faultsAreGivenWithLineAndByte();
    void timesAreExact();
    void idsAreTextOrNumbers();
    void faultyGzipKeepsWhatCameBefore();
    void otherFilesAreToldApart();
    void limitsAreNamed();
};

using Json = nlohmann::ordered_json;
using Lines = std::vector<std::string>;

struct Reading {
    Lines events; ///< "name|pid|ts|argument=value..."
    chrome::FileFacts facts;
    std::string problems; ///< "name count, ..."
    std::string example; ///< Of the first.
    std::string refusal;
};

std::string valueText(const chrome::Argument& argument)
{
    switch (argument.type) {
    case ValueType::Unsigned:
        return Json(argument.bits).dump();
    case ValueType::Signed:
        return Json(std::int64_t(argument.bits)).dump();
    case ValueType::Real:
        return Json(std::bit_cast<double>(argument.bits)).dump();
    default:
        return std::string(argument.text);
    }
}

std::string usualLine(const chrome::Event& event)
{
    std::string line(event.name);
    if (!event.process.empty())
        line += fmt::format("|pid {}", event.process);
    if (event.time)
        line += fmt::format("|{}", *event.time);
    for (const chrome::Argument& argument : event.arguments)
        line += fmt::format("|{}={}", argument.name, valueText(argument));
    return line;
}

std::string gzipped(std::string text)
{
    z_stream stream{};
    deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
    std::string packed(deflateBound(&stream, text.size()), '\0');
    stream.next_in = reinterpret_cast<Bytef*>(text.data());
    stream.avail_in = text.size();
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = packed.size();
    deflate(&stream, Z_FINISH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

std::string repeated(std::string_view text, std::size_t times)
{
    std::string all;
    while (times-- > 0)
        all += text;
    return all;
}

/// Full of what could mislead the framing.
std::string randomText(std::mt19937& random)
{
    static const Lines pieces{"\"",  "\\", "\\\\", "{",  "}", "[", "]",  "},{",
                              "\":", ",",  " ",    "\n", "é", "😀", "ph", "x"};
    std::string text;
    for (unsigned count = random() % 12; count > 0; --count)
        text += pieces[random() % pieces.size()];
    return text;
}

Json randomValue(std::mt19937& random, int depth)
{
    switch (random() % (depth < 3 ? 8 : 6)) {
    case 0:
        return std::uint64_t(random()) << random() % 33;
    case 1:
        return -1 - std::int64_t(random());
    case 2:
        return std::ldexp(double(random()), int(random() % 200) - 100);
    case 3:
        return random() % 2 ? Json(true) : Json();
    case 6:
        return Json::array({randomValue(random, depth + 1), randomValue(random, depth + 1)});
    case 7:
        return Json::object({{randomText(random), randomValue(random, depth + 1)}});
    default:
        return randomText(random);
    }
}

Json randomEvents(std::mt19937& random, unsigned count)
{
    Json events = Json::array();
    while (count-- > 0) {
        Json event{{"ph", "X"}, {"name", randomText(random)}, {"ts", random()}, {"args", Json::object()}};
        for (unsigned arguments = random() % 4; arguments > 0; --arguments)
            event["args"][randomText(random)] = randomValue(random, 0);
        if (random() % 4 == 0)
            event["other"] = randomValue(random, 0);
        events.push_back(event);
    }
    return events;
}

Lines expectedLines(const Json& events)
{
    Lines lines;
    for (const Json& event : events) {
        std::string line
            = fmt::format("{}|{}", event["name"].get<std::string>(), event["ts"].get<std::int64_t>() * 1000);
        for (const auto& item : event["args"].items())
            line += "|" + item.key() + "="
                + (item.value().is_string() ? item.value().get<std::string>() : item.value().dump());
        lines.push_back(line);
    }
    return lines;
}

std::filesystem::path traceFile()
{
    static const ScratchFolder folder;
    return folder / "t.json";
}

Reading read(std::string_view content, std::size_t batchBytes = 1 << 19,
             std::string (*lineOf)(const chrome::Event&) = usualLine)
{
    setContent(traceFile(), content);
    Reading reading;
    std::mutex mutex;
    std::multimap<std::uint64_t, std::string> lines;
    const auto collect = [&](std::span<const chrome::Event> events) {
        const std::scoped_lock lock(mutex);
        for (const chrome::Event& event : events)
            lines.emplace(event.order, lineOf(event));
    };
    try {
        reading.facts = chrome::readEvents(traceFile(), {collect, {}}, batchBytes);
    } catch (const Error& error) {
        reading.refusal = error.what();
    }
    for (const auto& entry : lines)
        reading.events.push_back(entry.second);
    for (const Problem& problem : reading.facts.problems.list()) {
        reading.example = reading.problems.empty() ? problem.example : reading.example;
        reading.problems
            += fmt::format("{}{} {}", reading.problems.empty() ? "" : ", ", problemName(problem.kind), problem.count);
    }
    return reading;
}

void check(const std::string& content, const Lines& events, const std::string& problems)
{
    for (const std::size_t batchBytes : {1, 100, 333, 1 << 19}) {
        const Reading reading = read(content, batchBytes);
        const std::string context = fmt::format("batches of {} of {:.1200}", batchBytes, content);
        COMPARE_IN(context, reading.refusal, std::string());
        COMPARE_IN(context, reading.events, events);
        COMPARE_IN(context, reading.problems, problems);
    }
}

/// As the first, a middle and the last event. An empty `line` means that it is lost.
void checkEvent(const std::string& event, const std::string& line, const std::string& problems)
{
    constexpr std::size_t others = 8;
    const std::string good = R"({"ph":"X","name":"good {[ one ]}","args":{"n":[1]}})";
    for (const std::size_t before : {std::size_t(0), others / 2, others}) {
        Lines events(others, "good {[ one ]}|n=[1]");
        if (!line.empty())
            events.insert(events.begin() + before, line);
        const std::string text
            = fmt::format(R"({{"traceEvents":[{}{}{}],"after":[{{"a":1}}]}})", repeated(good + ",", before), event,
                          repeated("," + good, others - before));
        check(text, events, problems);
        auto members = read(text).facts.members;
        COMPARE_IN(text, members["after"], std::string("[{\"a\":1}]"));
    }
}

void JsonReadingTest::validFilesAgreeWithAnotherParser()
{
    for (unsigned seed = 0; seed < 150; ++seed) {
        std::mt19937 random(seed);
        const Json events = randomEvents(random, random() % 60);
        const Json whole{
            {"before", randomValue(random, 0)}, {"traceEvents", events}, {"after", randomValue(random, 0)}};
        const std::string text = (seed % 2 ? whole : events).dump(int(seed % 3) - 1);
        const Reading reading = read(seed % 5 ? text : gzipped(text), 1 + random() % 3000);
        COMPARE_IN(seed, reading.events, expectedLines(events));
        COMPARE_IN(seed, reading.problems + reading.refusal, std::string());
        if (seed % 2) {
            QVERIFY(Json::parse(reading.facts.members.at("before")) == whole["before"]);
            QVERIFY(Json::parse(reading.facts.members.at("after")) == whole["after"]);
        }
    }
}

void JsonReadingTest::aCutAnywhereKeepsEachWholeEvent()
{
    std::mt19937 random(1);
    const Json events = randomEvents(random, 8);
    std::string text = "{\"traceEvents\": [";
    const std::size_t start = text.size();
    std::vector<std::size_t> ends;
    for (const Json& event : events) {
        text += (ends.empty() ? "\n" : ",\n") + event.dump();
        ends.push_back(text.size());
    }
    text += "],\"after\":12}";
    for (std::size_t cut = start; cut < text.size(); ++cut) {
        Lines lines = expectedLines(events);
        lines.resize(std::ranges::upper_bound(ends, cut) - ends.begin());
        const Reading reading = read(text.substr(0, cut), 1 + random() % 1000);
        COMPARE_IN(cut, reading.events, lines);
        COMPARE_IN(cut, reading.problems + reading.refusal, std::string("cut-event-file 1"));
    }
}

void JsonReadingTest::aChangedByteCostsAtMostItsEvent()
{
    const std::string_view marks = "\"\\{}[],: x\n\xff";
    for (unsigned seed = 0; seed < 600; ++seed) {
        std::mt19937 random(seed);
        std::string text = "[";
        Lines kept;
        for (int index = 0; index < 12; ++index) {
            std::string event
                = fmt::format(R"({{"ph":"X","name":"f{0}","args":{{"d":[[1,2],[]],"s":"a"}},"ts":{0}}})", index);
            if (index == 5)
                event.replace(random() % event.size(), random() % 2, random() % 4 ? 1 : 0,
                              marks[random() % marks.size()]);
            else
                kept.push_back(fmt::format("f{}|{}|d=[[1,2],[]]|s=a", index, index * 1000));
            text += event + (index < 11 ? ",\n" : "]");
        }
        Reading reading = read(text, 1 + random() % 1000);
        const bool lost = reading.events.size() == kept.size();
        COMPARE_IN(text, lost && reading.problems.empty(), false);
        if (reading.events.size() > kept.size())
            reading.events.erase(reading.events.begin() + 5, reading.events.end() - 6);
        COMPARE_IN(text, reading.events, kept);
    }
}

void JsonReadingTest::allFormsOfTheFileAreRead()
{
    const std::string a = R"({"ph":"X","name":"a"})";
    check("\xef\xbb\xbf \r\n[ {} ,\t" + a + " , { } ]\n", {"a"}, "");
    check(a + "\n" + a + "\n", {"a", "a"}, "repaired-syntax 1");
    check("[" + a + "\n" + a + "\n" + a + "]", {"a", "a", "a"}, "repaired-syntax 2");
    check("[" + a + repeated(" ", 100'000) + "," + a + "]", {"a", "a"}, "");
    check("{\"x\":{\"traceEvents\":[" + a + "]},\"y\":\"" + repeated("y", 300'000) + "\", \"traceEvents\" :\n[" + a
              + "]}",
          {"a"}, "");
    check(gzipped("[" + a.substr(0, 9)) + gzipped(a.substr(9) + "]") + std::string(9, '\0'), {"a"}, "");
    check("[]", {}, "");
}

void JsonReadingTest::looseEndsAndCommasAreRepaired()
{
    const std::string a = R"({"ph":"X","name":"a"})";
    check("[" + a, {"a"}, "repaired-syntax 1");
    check("[" + a + ",\n", {"a"}, "repaired-syntax 1");
    check("[" + a + ",]", {"a"}, "repaired-syntax 1");
    check("[," + a + ",," + a + "]", {"a", "a"}, "repaired-syntax 2");
    check("{\"traceEvents\":[" + a + ",],}", {"a"}, "repaired-syntax 2");
    check("{\"traceEvents\":[" + a + "}", {"a"}, "repaired-syntax 1");
    check("[" + a + ",{\"ph\":\"X\",\"na", {"a"}, "cut-event-file 1");
    check("[" + a + "] and more", {"a"}, "damaged-events 1");
    checkEvent(R"({"ph":"X","name":"a","args":{"l":[1,],},})", "a|l=[1]", "repaired-syntax 3");
}

void JsonReadingTest::bareWordsAreKeptAsText()
{
    checkEvent(R"({"ph":"X","args":{"a":inf,"b":-nan(ind),"c":[NaN,-Infinity],"d":,"e":0x1f}})",
               R"(|a=inf|b=-nan(ind)|c=["NaN","-Infinity"]|d=null|e=0x1f)", "repaired-syntax 6");
}

void JsonReadingTest::faultyStringsAreKept()
{
    const auto checkName = [&](const std::string& written, const std::string& read, const char* problems) {
        checkEvent(R"({"ph":"X","name":")" + written + R"(","pid":1})", read + "|pid 1", problems);
    };
    checkName("a\xffz\xc3", "a\uFFFDz\uFFFD", "invalid-text 1");
    checkName("a\x01\t\nb", "a\x01\t\nb", "repaired-syntax 1");
    checkName(R"(C:\users\temp\new.py)", R"(C:\users\temp\new.py)", "repaired-syntax 1");
    checkName(R"(C:\app\)", R"(C:\app\)", "repaired-syntax 1");
    checkName(R"(\ud83d\n)", "\\ud83d\n", "repaired-syntax 1");
    checkName(R"(x\ude00)", R"(x\ude00)", "repaired-syntax 1");
    checkName(R"(\ud83d\u0041)", R"(\ud83dA)", "repaired-syntax 1");
    checkName(R"(\ud83d\ude00\u00e9)", "😀é", "");
    checkName(R"(say "hi" {now})", R"(say "hi" {now})", "repaired-syntax 1");
    checkName(R"(a 5" disk })", R"(a 5" disk })", "repaired-syntax 1");
}

void JsonReadingTest::aMalformedEventCostsOnlyItself()
{
    for (const char* event :
         {R"({"ph":"X","name":"f["a", "b"]","ts":1})", R"({"ph":"X","name":"a" "ts":1})",
          R"({"ph":"X","args":{"a":[{"b":1}})", R"({"ph":"X","name":"cut)", R"({"ph":"X",7})", "17"})
        checkEvent(event, "", "invalid-event 1");
}

void JsonReadingTest::aMalformedMemberCostsOnlyItself()
{
    Reading reading = read("{\n  \"a\": [\n    {\"x\" 1}\n  ],\n  \"b\": inf,\n  \"traceEvents\": [{\"name\":\"a\"}]}");
    QCOMPARE(reading.events, Lines{"a"});
    COMPARE_TEXT(reading.facts.members["b"], "\"inf\"");
    COMPARE_TEXT(reading.problems, "damaged-definitions 1, repaired-syntax 1");
}

void JsonReadingTest::faultsAreGivenWithLineAndByte()
{
    const std::string before = "[\n" + repeated("{\"ph\":\"X\"},\n", 500) + "{\"args\":{\"a\":";
    for (const std::size_t batchBytes : {50, 2000, 1 << 19})
        VERIFY_CONTAINS(read(before + "inf}}]", batchBytes).example, fmt::format("line 502, byte {}:", before.size()));
    VERIFY_CONTAINS(read("{\n\"a\": [1 2]}").refusal, "t.json: line 2, byte 10:");
}

void JsonReadingTest::timesAreExact()
{
    const std::vector<std::pair<std::string, std::string>> times{{"1712345678901234.567", "|1712345678901234567"},
                                                                 {"\"12.5\"", "|12500"},
                                                                 {"-0.001", "|-1"},
                                                                 {"1.7123456789012345E+15", "|1712345678901234500"},
                                                                 {"25e-4", "|3"},
                                                                 {"0.0004999", "|0"},
                                                                 {"-1.9995", "|-2000"},
                                                                 {"0e999999999999", "|0"},
                                                                 {"9223372036854775.807", "|9223372036854775807"},
                                                                 {"9223372036854775.808", ""},
                                                                 {"1e30", ""},
                                                                 {"null", ""},
                                                                 {"\"\"", ""},
                                                                 {"\"soon\"", ""},
                                                                 {"[1]", ""}};
    for (const auto& time : times)
        check(R"({"displayTimeUnit":"ns","traceEvents":[{"ts": )" + time.first + " }]}", {time.second}, "");
}

void JsonReadingTest::idsAreTextOrNumbers()
{
    const auto lineOf = [](const chrome::Event& e) {
        return fmt::format("{} {} {} {} {} {} {:d}{:d}{:d}", e.phase, e.process, e.thread, e.id, e.scope, e.stackFrame,
                           e.localId, e.flowIn, e.flowOut);
    };
    const char* const text = R"([{"ph":"f","pid":-1,"tid":"main","id":18446744073709551616,"bp":"e","s":"t","sf":4},
            {"ph":"b","pid":"Spans","tid":null,"id2":{"local":"0x1"},"scope":"x"},
            {"ph":"X","bind_id":7,"id":1,"flow_in":true,"flow_out":false,"args":null}])";
    QCOMPARE(read(text, 1000, lineOf).events,
             (Lines{"f -1 main 18446744073709551616 t 4 000", "b Spans  0x1 x  100", "X   7   010"}));
}

void JsonReadingTest::faultyGzipKeepsWhatCameBefore()
{
    std::mt19937 random(1);
    const Json events = randomEvents(random, 300);
    std::string packed = gzipped(events.dump());
    const Reading cut = read(packed.substr(0, packed.size() / 2));
    Lines lines = expectedLines(events);
    QVERIFY(cut.events.size() > 100 && std::equal(cut.events.begin(), cut.events.end(), lines.begin()));
    COMPARE_TEXT(cut.problems, "cut-event-file 1");
    VERIFY_CONTAINS(read(packed.substr(0, 20)).refusal, "gzip");
    VERIFY_CONTAINS(read(packed.substr(0, 10) + "\xff\xff\xff").refusal, "gzip");
    packed[packed.size() - 6] ^= 1; // In the checksum.
    check(packed, lines, "damaged-events 1");
}

void JsonReadingTest::otherFilesAreToldApart()
{
    for (const char* text : {"{\"a\":1}", "[1,2]", "{\"traceEvents\":5}", "{\"a\":"}) {
        VERIFY_CONTAINS(read(text).refusal, "traceEvents");
        QVERIFY(chrome::looksLikeJson(text) && chrome::looksLikeJson(gzipped(text)));
        QVERIFY(chrome::contentOf(traceFile()) != chrome::JsonContent::Events);
    }
    for (const char* text : {"[section]", "[12:00] started", "{\\rtf1", "text"})
        QVERIFY(!chrome::looksLikeJson(text) && !chrome::looksLikeJson(gzipped(text)));
    VERIFY_CONTAINS(read(" \n").refusal, "empty");
    read(R"([{"loss":1}])");
    QVERIFY(chrome::contentOf(traceFile()) == chrome::JsonContent::Other);
    read(R"([{},{"ph":"X"}])");
    QVERIFY(chrome::contentOf(traceFile()) == chrome::JsonContent::Events);
}

void JsonReadingTest::limitsAreNamed()
{
    const auto nested
        = [](int levels) { return "[{\"a\":" + repeated("[", levels - 1) + repeated("]", levels - 1) + "}]"; };
    check(nested(chrome::nestingLimit), {""}, "");
    VERIFY_CONTAINS(read(nested(chrome::nestingLimit + 1)).refusal, "limit of 512 levels");
    VERIFY_CONTAINS(read("{\"a\":" + repeated("[", 100'000)).refusal, "limit of 512 levels");

    const std::string blanks(1 << 20, ' ');
    check("[{\"name\":\"" + blanks + "\"}]", {blanks}, "");
    const std::string packed = gzipped(blanks);
    VERIFY_CONTAINS(read(gzipped("[{\"name\":\"") + repeated(packed, 65)).refusal, "limit of 64 MiB");
    VERIFY_CONTAINS(read(gzipped("[") + repeated(packed, 2000)).refusal, "limit on decompression");
}

WARPLINE_SUITE(json_reading, JsonReadingTest)

} // namespace warpline::test::json_reading

#include "json_reading_test.moc"
