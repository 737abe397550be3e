// The built `warpline` where the disk is full, and where paths and the locale are not plain.
#include "model/report/report.h"
#include "tests/support/compare.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <QProcess>

namespace warpline::test {

class HardshipTest : public QObject {
    Q_OBJECT

    ScratchFolder m_folder;

    /// In the scratch folder, where `run` is the example. Returns all that it printed, and then its status.
    std::string shell(const std::string& script) const
    {
        QProcess process;
        process.setWorkingDirectory(m_folder.path().c_str());
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.start(
            "sh",
            {"-c", QString::fromStdString("PATH=" WARPLINE_BINARY_DIR "/bin:$PATH; " + script + "; echo status $?")});
        process.waitForFinished(-1);
        return process.readAll().toStdString();
    }

private slots:
    void initTestCase()
    {
        COMPARE_TEXT(shell("cp -r " WARPLINE_BINARY_DIR "/share/warpline/example run && warpline info run >/dev/null"),
                     "status 0\n");
    }

    void anExportToAFullDiskIsAbsent_data()
    {
        QTest::addColumn<QString>("command");
        for (const char* command :
             {"stats run --report launches -o out/a.csv", "render run -o out/a.png", "render run -o out/a.svg",
              "render run -o out/a.pdf", "analyze run -o out/a.html", "analyze run -o out/a.pdf",
              "convert run -o out/a.json", "convert run -o out/a.json.gz", "convert run -o out/a.otf2",
              "compare run run -o out/a.json"})
            QTest::newRow(command) << command;
    }

    /// A limit on the size of files fails a write half-way, as a full disk or a quota does.
    void anExportToAFullDiskIsAbsent()
    {
        QFETCH(const QString, command);
        const std::string printed = shell("rm -rf out; mkdir out; ulimit -f 2; warpline " + command.toStdString());
        VERIFY_CONTAINS(printed, "status 2");
        VERIFY_CONTAINS(printed, "warpline: ");
        QVERIFY2(is_empty(m_folder / "out"), printed.c_str());
    }

    void aFullCacheIsNamedAndLeftEmpty()
    {
        const std::string printed = shell("ulimit -f 20; WARPLINE_CACHE_DIR=full warpline info run");
        VERIFY_CONTAINS(printed, "set WARPLINE_CACHE_DIR to a writable folder with room\nstatus 2");
        QVERIFY(filesUnder(m_folder / "full").empty());
    }

    void aDiskThatFillsWhileEventsAreSortedGetsAdvice()
    {
        std::string events = "[";
        for (int i = 0; i < 5000; ++i)
            events += R"({"ph":"X","name":"a","dur":1,"args":{"x":1},"ts":)" + std::to_string(2 * i) + "},";
        events.back() = ']';
        setContent(m_folder / "many.json", events);
        const std::string opening = shell("ulimit -f 20; WARPLINE_CACHE_DIR=small warpline info many.json");
        VERIFY_CONTAINS(opening, "set WARPLINE_CACHE_DIR to a writable folder with room\nstatus 2");
        const std::string converting = shell("warpline info many.json; ulimit -f 20; warpline convert many.json -o b");
        VERIFY_CONTAINS(converting, "choose a place with more room for it\nstatus 2");
    }

    void anArchiveIsWrittenWherePermissionsCannotBeSet()
    {
        COMPARE_TEXT(shell("ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=" WARPLINE_BINARY_DIR
                           "/tests/libno-permissions.so warpline convert run -o shared"
                           " >/dev/null && otf2-print --silent -Werror shared/traces.otf2 >/dev/null"),
                     "status 0\n");
    }

    void awkwardPathsAndADecimalCommaChangeNothing()
    {
        if (shell("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8") != "status 0\n")
            QSKIP("It needs the sources of the locales");
        const std::string german = "export LOCPATH=$PWD LC_ALL=de_DE.UTF-8; ";
        COMPARE_TEXT(shell(german + "locale decimal_point"), ",\nstatus 0\n");
        std::string all = "warpline analyze run -o a.html; warpline convert run -o a.json; warpline stats a.json;"
                          "warpline render run --from 1.5ms -o a.svg; warpline render run --chart kernels -o a.png;";
        for (const Report& report : allReports())
            all += fmt::format("warpline stats run --from 0.5ms --report {} --format csv;", report.name);
        all += "cksum a.html a.svg a.png";
        const std::string plain = shell("mkdir plain; cd plain; cp -r ../run .; " + all);
        const std::string awkward = shell(german
                                          + "mkdir 'läuft 实验 (1)'; cd 'läuft 实验 (1)'; cp -r ../run .;"
                                            "export WARPLINE_CACHE_DIR=\"$PWD/mein Cäche\"; "
                                          + all);
        QVERIFY(plain.find("warpline: ") == std::string::npos);
        COMPARE_IN("another locale", awkward.substr(awkward.size() - 200), plain.substr(plain.size() - 200));
        QVERIFY(awkward == plain);
    }
};

WARPLINE_SUITE(hardship, HardshipTest)

} // namespace warpline::test

#include "hardship_test.moc"
