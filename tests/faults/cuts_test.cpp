// Traces of every format with one file cut short. WARPLINE_CUTS says how many cuts each gets.
#include "model/index/cache.h"
#include "tests/faults/samples.h"
#include "tests/support/compare.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

#include <random>

namespace warpline::test {

class CutsTest : public QObject {
    Q_OBJECT

    static std::string figuresOf(const Trace& trace)
    {
        std::string figures;
        for (const char* report :
             {"functions", "launches", "transfers", "message-list", "collectives", "counters", "io"})
            figures += reportText(trace, report);
        return figures;
    }

private slots:
    void aCutIsReportedOrRefusedOrLosesNothing_data()
    {
        QTest::addColumn<QByteArray>("format");
        for (const SampleFormat& format : sampleFormats())
            QTest::newRow(format.name) << QByteArray(format.name);
    }

    void aCutIsReportedOrRefusedOrLosesNothing()
    {
        QFETCH(const QByteArray, format);
        const ScratchCache cache;
        const ScratchFolder folder;
        const std::filesystem::path run = canonical(folder.path()) / "run";
        writeSample(format.toStdString(), run);
        const std::string soundProblems = problemsText(Trace::open(run));
        const std::string soundFigures = figuresOf(Trace::open(run));
        std::vector<std::filesystem::path> files = filesUnder(run);
        std::erase_if(files, [](const auto& file) { return is_empty(file); });

        std::mt19937_64 random(1);
        std::map<std::string, int> outcomes;
        for (int left = std::max(qEnvironmentVariableIntValue("WARPLINE_CUTS"), 12); left > 0; --left) {
            const std::filesystem::path& file = files[random() % files.size()];
            const std::string whole = contentOf(file);
            // A journal ends in unused room.
            const std::size_t size = random() % std::min(whole.find_last_not_of('\0') + 2, whole.size());
            const std::string context = fmt::format("{} cut to {} of {}", file.string(), size, whole.size());
            setContent(file, whole.substr(0, size));
            remove_all(cacheFolder());
            try {
                const Trace trace = Trace::open(run);
                const bool reported = problemsText(trace) != soundProblems;
                QVERIFY2(figuresOf(trace) == soundFigures || reported, context.c_str());
                ++outcomes[reported ? "reported" : "nothing lost"];
            } catch (const Error& error) {
                VERIFY_CONTAINS(error.what(), run.string());
                ++outcomes["refused"];
            }
            setContent(file, whole);
        }
        qInfo("%s", fmt::format("{}", outcomes).c_str());
    }
};

WARPLINE_SUITE(cuts, CutsTest)

} // namespace warpline::test

#include "cuts_test.moc"
