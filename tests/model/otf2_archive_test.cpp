// What real archives do that the format's description does not lead one to expect.
#include "model/query/details.h"
#include "tests/support/compare.h"
#include "tests/support/small_trace.h"
#include "tests/support/suite.h"

#include <QProcess>

namespace warpline::test {

class Otf2ArchiveTest : public QObject {
    Q_OBJECT

    static std::string problemsWithEnding(const std::string& ending)
    {
        SmallTrace run;
        const auto file = run.calls(0, "0+main 9-main").anchor().parent_path() / "traces/0.evt";
        const std::string whole = contentOf(file);
        setContent(file, whole.substr(0, whole.size() - 2) + ending);
        return problemsText(run.open());
    }

private slots:
    /// Written by OTF2 3.2. Three messages share a channel; two are matched by probes, and received in the other order.
    void theProbesAndParadigmsOfANewerOtf2AreUnderstood()
    {
        const ScratchFolder folder;
        QCOMPARE(
            QProcess::execute("tar", {"-xzf", WARPLINE_STORED_DIR "/otf2-3.2.tar.gz", "-C", folder.path().c_str()}), 0);
        const Trace trace = Trace::open(folder / "probes");
        COMPARE_TEXT(problemsText(trace), "");
        std::vector<std::pair<std::uint64_t, std::int64_t>> received;
        visitMessages(trace, {trace.definitions().wholeRange()}, [&](const Message& message) {
            received.emplace_back(message.bytes, message.receiveTime.count());
        });
        COMPARE_IN("bytes and times", received, (decltype(received){{100, 51}, {101, 61}, {102, 41}}));
        const auto target = std::ranges::find(trace.definitions().functions, "target", &Function::name);
        QVERIFY(target->group == Group::OpenMp);
    }

    void aNewlineAfterTheEndMarkIsNoDamage()
    {
        for (const char* ending : {"\2\1", "\2\1\n", "\2\1\r\n"})
            COMPARE_TEXT(problemsWithEnding(ending), "");
    }

    void anEndMarkAmidRecordsIsDamage()
    {
        for (const char* ending : {"\2\7\n", "\2\1 and many more bytes"})
            COMPARE_TEXT(problemsWithEnding(ending), "damaged-events 1");
    }

    void theLongerMemberListOfAParadigmIsUsed()
    {
        SmallTrace run(2);
        run.writer().setRanks(OTF2_PARADIGM_MPI, {});
        run.writer().setRanks(OTF2_PARADIGM_OPENMP, {});
        run.writer().setRanks(OTF2_PARADIGM_OPENMP, {0});
        const Trace trace = run.send(0, 1, 0, 8).receive(1, 0, 5, 8).open();
        COMPARE_TEXT(problemsText(trace), "");
        COMPARE_TEXT(reportText(trace, "message-list"), "0,1,0,world,8,0,5");
    }

    void threadsGoByNumberBelowTheMainThread()
    {
        SmallTrace run;
        for (const char* name : {"OMP thread 3", "Helper", "OMP thread 10", "OMP thread 2"})
            run.writer().addThread(0, name);
        const Trace trace = run.open();
        std::string names;
        for (const Location& location : trace.definitions().locations)
            names += location.name + ";";
        COMPARE_TEXT(names, "Master thread;OMP thread 2;OMP thread 3;OMP thread 10;Helper;");
    }

    void aKernelsSharedMemoryIsToldOnce()
    {
        SmallTrace run;
        const OTF2_LocationRef stream = run.writer().addStream(0, 0, "CUDA[0:7]");
        run.calls(stream, "0+saxpy");
        for (const char* name : {"static shared memory", "dynamic shared memory", "local memory"}) {
            OTF2_EvtWriter_ParameterUnsignedInt(run.events(stream), nullptr, 0,
                                                run.writer().parameter(name, OTF2_PARAMETER_TYPE_UINT64), 512);
        }
        const Trace trace = run.calls(stream, "9-saxpy").open();
        const CallDetails details = queryCallDetails(trace, {{LocationId{1}, 0}, 0});
        QCOMPARE(details.operation.value().sharedBytes.value(), 1024);
        QCOMPARE(details.facts.size(), 1);
        COMPARE_TEXT(details.facts[0].name, "local memory");
    }

    void aMissingEventFileIsNamedFromTheAnchorsFolder()
    {
        SmallTrace run(2);
        const auto folder = run.calls(0, "0+main 9-main").anchor().parent_path();
        std::filesystem::remove(folder / "traces/1.evt");
        const std::string example = run.open().definitions().problems.at(0).example;
        QVERIFY2(example.find("traces/1.evt: cannot open") != std::string::npos, example.c_str());
        QVERIFY2(example.find(folder.string()) == std::string::npos, example.c_str());
    }
};

WARPLINE_SUITE(otf2_archive, Otf2ArchiveTest)

} // namespace warpline::test

#include "otf2_archive_test.moc"
