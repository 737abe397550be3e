// Our event decoder against libotf2, on seeded archives of every record type with random fields.
#include "model/import/otf2/decoder.h"
#include "model/import/otf2/library_events.h"
#include "tests/support/compare.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

#include <random>
#include <set>

namespace warpline::test {
namespace {

/// Writes events that mean nothing, but take every encoding.
class RecordScrambler {
public:
    RecordScrambler(SmallTrace& run, unsigned seed)
        : m_run(run)
        , m_random(seed)
    {
    }

    /// Each kind has values of its own, so that a field that goes through the wrong table shows.
    void writeMappings(OTF2_IdMapMode mode)
    {
        for (OTF2_MappingType kind = 0; kind <= OTF2_MAPPING_LOCATION_GROUP; ++kind) {
            const std::unique_ptr<OTF2_IdMap, decltype(&OTF2_IdMap_Free)> map(OTF2_IdMap_Create(mode, 16),
                                                                              &OTF2_IdMap_Free);
            const std::uint64_t base = kind == OTF2_MAPPING_LOCATION ? std::uint64_t{1} << 40 : 1000 * (kind + 1);
            for (std::uint64_t local = 0; local < 16; local += mode == OTF2_ID_MAP_SPARSE ? 3 : 1)
                OTF2_IdMap_AddIdPair(map.get(), local, base + local);
            OTF2_DefWriter_WriteMappingTable(m_run.writer().localDefinitions(0), kind, map.get());
        }
    }

    /// Events lie before the first offset and after the last.
    void writeClockOffsets(unsigned count)
    {
        for (unsigned i = 1; i <= count; ++i) {
            OTF2_DefWriter_WriteClockOffset(m_run.writer().localDefinitions(0), m_time + i * 700'000,
                                            static_cast<std::int64_t>(m_random() % 20'000) - 10'000, 0);
        }
    }

    void writeEveryRecord()
    {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#define WARPLINE_WRITE(name, type, fields) write(OTF2_EvtWriter_##name);
        WARPLINE_OTF2_EVENTS(WARPLINE_WRITE)
#undef WARPLINE_WRITE
#pragma GCC diagnostic pop
        OTF2_EvtWriter_ProgramEnd(m_run.events(0), attributes(), time(), placeholder);
    }

    /// libotf2 cannot write a record that it does not know, so some are given another type afterwards.
    static void disguisePlaceholders(const std::filesystem::path& file)
    {
        std::string bytes = contentOf(file);
        const std::string record = "\x54\x09\x08UUUUUUUU";
        for (std::size_t at = bytes.find(record); at != std::string::npos; at = bytes.find(record, at))
            bytes[at] = '\xC8';
        setContent(file, bytes);
    }

private:
    static constexpr std::int64_t placeholder = 0x5555'5555'5555'5555;

    /// Small ones that the tables map, all ones, and those of every length.
    std::uint64_t number()
    {
        const std::uint64_t kind = m_random() % 8;
        const std::uint64_t bits = m_random();
        if (kind == 0)
            return UINT64_MAX;
        return kind < 4 ? bits % 20 : bits >> m_random() % 64;
    }

    OTF2_TimeStamp time()
    {
        return m_time += m_random() % 3 == 0 ? 0 : m_random() % 500;
    }

    /// Writing an event empties the list. The longest need a length of more than one byte.
    OTF2_AttributeList* attributes()
    {
        const std::uint64_t count = m_random() % 4 != 0 ? 0 : m_random() % (m_random() % 8 == 0 ? 80 : 4);
        for (OTF2_AttributeRef id = 0; id < count; ++id) {
            const auto type = static_cast<OTF2_Type>(1 + m_random() % OTF2_TYPE_LOCATION_GROUP);
            OTF2_AttributeList_AddAttribute(m_attributes.get(), id, type, {.uint64 = number()});
        }
        return m_attributes.get();
    }

    template <class... Fields>
    using Writer = OTF2_ErrorCode (*)(OTF2_EvtWriter*, OTF2_AttributeList*, OTF2_TimeStamp, Fields...);

    template <class... Fields>
    void write(Writer<Fields...> writer)
    {
        std::tuple<Fields...> fields{static_cast<Fields>(number())...};
        if constexpr (std::is_same_v<Writer<Fields...>, decltype(&OTF2_EvtWriter_BufferFlush)>) {
            if (writer == &OTF2_EvtWriter_BufferFlush)
                fields = {m_time + 500};
        }
        OTF2_AttributeList* list = attributes();
        std::apply([&](auto... values) { writer(m_run.events(0), list, time(), values...); }, fields);
    }

    void write(decltype(&OTF2_EvtWriter_Metric) writer)
    {
        std::vector<OTF2_Type> types(1 + m_random() % 40);
        std::vector<OTF2_MetricValue> values;
        for (OTF2_Type& type : types) {
            type = std::array{OTF2_TYPE_UINT64, OTF2_TYPE_INT64, OTF2_TYPE_DOUBLE}[m_random() % 3];
            values.push_back({.unsigned_int = number()});
        }
        writer(m_run.events(0), attributes(), time(), number(), types.size(), types.data(), values.data());
    }

    void write(decltype(&OTF2_EvtWriter_ProgramBegin) writer)
    {
        const std::vector<OTF2_StringRef> arguments(m_random() % 100, 70'000);
        writer(m_run.events(0), attributes(), time(), number(), arguments.size(), arguments.data());
    }

    SmallTrace& m_run;
    std::mt19937_64 m_random;
    OTF2_TimeStamp m_time = std::uint64_t{1} << 50;
    std::unique_ptr<OTF2_AttributeList, decltype(&OTF2_AttributeList_Delete)> m_attributes{OTF2_AttributeList_New(),
                                                                                           &OTF2_AttributeList_Delete};
};

/// A handler for decodeChunk() that keeps each event as a list of numbers.
struct EventTranscript {
    bool time(std::uint64_t ticks)
    {
        now = ticks;
        return true;
    }
    void call(bool leaves, std::uint64_t region) { event({otf2::callRecord(leaves), now, {region}, {}, {}}); }

    void event(const otf2::Event& event)
    {
#define WARPLINE_COUNT(name, type, fields) {otf2::Record::name, sizeof(fields) - 1},
        static const std::map<otf2::Record, std::size_t> fieldCounts{{otf2::Record::Unknown, 0},
                                                                     WARPLINE_OTF2_EVENTS(WARPLINE_COUNT)};
#undef WARPLINE_COUNT
        std::vector<std::uint64_t> numbers{indexOf(event.record), event.time};
        std::copy_n(event.fields.begin(), fieldCounts.at(event.record), std::back_inserter(numbers));
        for (const otf2::Attribute& attribute : event.attributes)
            numbers.insert(numbers.end(), {attribute.id, attribute.type, attribute.bits});
        if (event.record == otf2::Record::Metric) {
            for (const otf2::Attribute& value : event.metricValues)
                numbers.insert(numbers.end(), {value.id, value.type, value.bits});
        }
        events.push_back(std::move(numbers));
        records.insert(event.record);
        hasEveryRecord = records.size() == fieldCounts.size();
    }

    otf2::LibraryEnd readThroughLibrary(const otf2::Archive& archive)
    {
        return otf2::readLibraryEvents(archive, 0, [this](const otf2::Event& next) {
            event(next);
            return true;
        });
    }

    std::uint64_t now = 0;
    std::vector<std::vector<std::uint64_t>> events;
    std::set<otf2::Record> records;
    bool hasEveryRecord = false;
};

} // namespace

class Otf2DecoderTest : public QObject {
    Q_OBJECT

private slots:
    void everyRecordDecodesAsTheLibraryReadsIt()
    {
        for (unsigned seed = 0; seed < 15; ++seed) {
            SmallTrace run;
            RecordScrambler scrambler(run, seed);
            if (seed % 3 != 0)
                scrambler.writeMappings(seed % 3 == 1 ? OTF2_ID_MAP_DENSE : OTF2_ID_MAP_SPARSE);
            scrambler.writeClockOffsets(seed % 5);
            for (int round = 0; round < 300; ++round)
                scrambler.writeEveryRecord();
            const otf2::Archive archive(run.anchor());
            RecordScrambler::disguisePlaceholders(archive.file(0, ".evt"));

            EventTranscript expected;
            QCOMPARE(expected.readThroughLibrary(archive), otf2::LibraryEnd::Whole);
            QVERIFY(expected.hasEveryRecord);

            otf2::LocalDefinitions local;
            QVERIFY(local.read(archive.file(0, ".def"), archive.definitionChunkBytes));
            otf2::ChunkReader chunk(archive.file(0, ".evt"), archive.eventChunkBytes);
            QVERIFY(chunk.fileSize() > 2 * archive.eventChunkBytes);
            EventTranscript decoded;
            for (otf2::Event event; chunk.next();) {
                QCOMPARE(otf2::decodeChunk(chunk, local, event, decoded),
                         chunk.isLast() ? otf2::ChunkEnd::File : otf2::ChunkEnd::Chunk);
            }
            QCOMPARE(decoded.events.size(), expected.events.size());
            for (std::size_t i = 0; i < expected.events.size(); ++i)
                COMPARE_IN(fmt::format("seed {}, event {}", seed, i), decoded.events[i], expected.events[i]);
        }
    }
};

WARPLINE_SUITE(otf2_decoder, Otf2DecoderTest)

} // namespace warpline::test

#include "otf2_decoder_test.moc"
