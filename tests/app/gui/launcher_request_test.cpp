#include "app/gui/launcher/counter_completer.h"
#include "app/gui/launcher/output_view.h"
#include "app/gui/launcher/run_form.h"
#include "app/gui/launcher/run_history.h"
#include "app/gui/launcher/shell_words.h"
#include "tests/support/suite.h"

#include <QCheckBox>
#include <QJsonArray>
#include <QJsonObject>
#include <QLabel>
#include <QLineEdit>
#include <QProcess>
#include <QScrollBar>
#include <QSettings>
#include <QTemporaryDir>
#include <QTest>

namespace warpline::test {

class LauncherRequestTest : public QObject {
    Q_OBJECT

    static QStringList wordsOfRealShell(const QString& line)
    {
        QProcess shell;
        shell.start("sh", {"-c", "printf '%s\\0' " + line});
        shell.waitForFinished();
        return QString::fromUtf8(shell.readAll().chopped(1)).split(QChar(0));
    }

    static QList<InterfaceOffer> gpuOffers(bool available)
    {
        QJsonArray rows;
        for (const QString name : {"cuda", "nccl", "gpu-counters", "kernel-counters", "gpu-power"}) {
            rows << QJsonObject{{"interface", name},
                                {"title", name.toUpper()},
                                {"available", available},
                                {"detail", available ? "" : "no GPU"},
                                {"option", name.contains('-') ? "--" + name : QString()}};
        }
        return readInterfaceOffers(rows);
    }

private slots:
    void init() { forgetRuns(); }

    void quotedWordsSurviveAShell()
    {
        const QStringList words{"plain", "", "two words", "it's", "$HOME", "*", "a\\b", "\"", "~", "a;b", "end\n", "#"};
        QCOMPARE(wordsOfRealShell(shellJoined(words)), words);
        QCOMPARE(splitShellWords(shellJoined(words)).value_or(QStringList()), words);
    }

    void splitsAsAShellDoes()
    {
        const QString line
            = " a\\ b  \"c \\\"d\\\" \\e\" 'f\\'g\"h\" '' "; // NOLINT(modernize-raw-string-literal): moc misreads it.
        QCOMPARE(splitShellWords(line).value_or(QStringList()), wordsOfRealShell(line));
        QVERIFY(!splitShellWords("it's"));
    }

    void saysWhyItCannotRun()
    {
        QCOMPARE(RunRequest{.program = "sh"}.problem(), QString());
        QVERIFY(RunRequest{.program = "sh -c true"}.problem().contains("next field"));
        QVERIFY((RunRequest{.program = "sh", .arguments = "'"}.problem().contains("quote")));
        QVERIFY((RunRequest{.program = "sh", .folder = "missing"}.problem().contains("folder")));
        QVERIFY((RunRequest{.program = "sh", .environment = "A=1 B"}.problem().contains("NAME=value")));
        QVERIFY((RunRequest{.program = "sh", .filter = "missing"}.problem().contains("filter")));
    }

    void everyFieldReachesTheCommandAndTheHistory()
    {
        const QTemporaryDir folder;
        const RunRequest run{"./app",          "'a, b' c", folder.path(), "A='1 2'", "srun", 8, "-p gpu", "out",
                             {"cuda", "nvtx"}, "rules",    false,         true,      500,    2, 0.25};
        const QString command = run.shellCommand(true);
        QVERIFY2(command.startsWith("cd " + folder.path() + " && A='1 2' "), qPrintable(command));
        QCOMPARE(command.section(" record ", 1),
                 "-o out --force --without cuda,nvtx --filter rules --no-throttle --max-size 500MB --delay 2s "
                 "--duration 0.25s --profiler-range -- srun -n 8 -p gpu ./app 'a, b' c");
        rememberRun(run);
        rememberRun({.program = "other"});
        rememberRun(run);
        QCOMPARE(earlierRuns().size(), 2);
        QVERIFY(earlierRuns().first() == run);
    }

    void readsTheFirstVersionOfTheHistory()
    {
        QFile file(QSettings(QSettings::IniFormat, QSettings::UserScope, "warpline", "runs").fileName());
        QVERIFY(QDir().mkpath(QFileInfo(file).path()) && file.open(QIODevice::WriteOnly));
        file.write("[v1]\nruns\\1\\program=app\nruns\\1\\ranks=16\nruns\\1\\without=cuda\nruns\\1\\newer=1\n"
                   "runs\\size=1\n[v9]\nruns=other\n");
        file.close();
        QVERIFY((earlierRuns() == QList{RunRequest{.program = "app", .ranks = 16, .without = {"cuda"}}}));
    }

    void measurementsReachTheCommandAndTheHistory()
    {
        const auto options = [](const RunRequest& run) { return run.recordArguments(false).mid(3).join(' '); };
        RunRequest run{.program = "sh", .folder = "/", .sampleRate = 250, .counters = " , "};
        QCOMPARE(options(run), "-- sh");
        run.sample = run.gpuPower = run.values = true;
        run.counters = "A, perf::B,";
        run.gpuCounters = "default";
        QCOMPARE(options(run),
                 "--sample --sample-rate 250 --counters A,perf::B --gpu-counters default --gpu-power --values -- sh");
        const RunRequest other{.program = "sh", .folder = "/", .sample = true, .kernelCounters = "x,y"};
        QCOMPARE(options(other), "--sample --kernel-counters x,y -- sh");
        rememberRun(run);
        rememberRun(other);
        QVERIFY((earlierRuns() == QList{other, run}));
    }

    void refusesWhatTheRecorderWould()
    {
        QVERIFY((RunRequest{.program = "sh", .gpuCounters = "a", .kernelCounters = "b"}.problem().contains("both")));
        QVERIFY((RunRequest{.program = "sh", .without = {"cuda"}, .gpuPower = true}.problem().contains("gpu-power")));
        QVERIFY((RunRequest{.program = "sh", .without = {"papi"}, .counters = "a"}.problem().contains("papi")));
        QCOMPARE((RunRequest{.program = "sh", .without = {"cuda"}, .sample = true}.problem()), QString());
    }

    void aHistoryWithoutMeasurementsLoadsUnchanged()
    {
        QFile file(QSettings(QSettings::IniFormat, QSettings::UserScope, "warpline", "runs").fileName());
        QVERIFY(QDir().mkpath(QFileInfo(file).path()) && file.open(QIODevice::WriteOnly));
        file.write("[v1]\nruns\\size=1\n");
        for (const char* line :
             {"arguments=a b", "delaySeconds=2", "durationSeconds=0.25", "environment=\"A=1\"", "filter=rules",
              "folder=/", "launcher=srun", "launcherArguments=-p gpu", "maxMegabytes=500", "output=out",
              "profilerRange=true", "program=./app", "ranks=8", "throttle=false", "without=cuda, nvtx"})
            file.write(QByteArray("runs\\1\\") + line + '\n');
        file.close();
        const RunRequest stored{"./app",          "a b",   "/",   "A=1", "srun", 8, "-p gpu", "out",
                                {"cuda", "nvtx"}, "rules", false, true,  500,    2, 0.25};
        QVERIFY(earlierRuns() == QList{stored});
        QVERIFY(stored.measurements().isEmpty());
        rememberRun({.program = "newer", .sample = true});
        QVERIFY(earlierRuns().value(1) == stored);
    }

    void theTwoKindsOfGpuCountersExcludeEachOther()
    {
        RunForm form;
        form.setOffers(gpuOffers(true), {});
        form.findChild<QCheckBox*>("gpu-counters")->click();
        QCOMPARE(form.request().gpuCounters, "default");
        form.findChild<QLineEdit*>("kernel-counters-value")->setText("x");
        QVERIFY(form.request() == RunRequest{.kernelCounters = "x"});
        QVERIFY(!form.findChild<QCheckBox*>("gpu-counters")->isChecked());
        form.findChild<QCheckBox*>("gpu-counters")->click();
        QVERIFY(form.request() == RunRequest{.gpuCounters = "default"});
    }

    void leavingCudaOutTurnsOffWhatBuildsOnIt()
    {
        RunForm form;
        form.setOffers(gpuOffers(true), {});
        form.setRequest({.without = {"gpu-power"}, .kernelCounters = "default"});
        form.findChild<QCheckBox*>("gpu-power")->click();
        QVERIFY(form.request().gpuPower && form.request().without.isEmpty());
        form.findChild<QCheckBox*>("cuda")->click();
        QVERIFY(form.request() == RunRequest{.without = {"cuda"}});
        QVERIFY(!form.findChild<QCheckBox*>("gpu-power")->isEnabled());
        QCOMPARE(form.findChild<QLabel*>("gpu-power-off")->text(), "Not available: needs CUDA");
        QCOMPARE(form.findChild<QLabel*>("interfaces-off")->text(), "NCCL: needs CUDA");
        form.findChild<QCheckBox*>("cuda")->click();
        QVERIFY(form.findChild<QCheckBox*>("gpu-power")->isEnabled()
                && form.findChild<QCheckBox*>("nccl")->isChecked());
    }

    void anEarlierRunsUnavailableMeasurementCanOnlyBeUnticked()
    {
        RunForm form;
        form.setRequest({.gpuCounters = "default"});
        form.setOffers(gpuOffers(false), {});
        QCOMPARE(form.findChild<QLabel*>("interfaces-off")->text(), "CUDA, NCCL: no GPU");
        auto& box = *form.findChild<QCheckBox*>("gpu-counters");
        QVERIFY(box.isChecked());
        box.click();
        QVERIFY(form.request() == RunRequest() && !box.isEnabled());
    }

    void completesTheLastCounterOfAList()
    {
        QLineEdit edit("first, fault");
        auto* completer = new CounterCompleter(&edit);
        completer->setCounters({QJsonObject{{"option", "--counters"}, {"counter", "perf::PAGE-FAULTS"}},
                                QJsonObject{{"option", "--counters"}, {"counter", "perf::CS"}},
                                QJsonObject{{"option", "--gpu-counters"}, {"counter", "faults"}}},
                               "--counters");
        completer->setCompletionPrefix(edit.text());
        QCOMPARE(completer->completionCount(), 1);
        QCOMPARE(completer->currentCompletion(), "first,perf::PAGE-FAULTS");
    }

    void outputIsPlainTextHoweverItIsCut()
    {
        OutputView view;
        for (const char byte : QByteArray("<b>a</b>\r\n\033[1;31mred\033[0m\n10%\r20%\r100%\nend")) {
            view.receive(QByteArray(1, byte));
            view.flush();
        }
        QCOMPARE(view.toPlainText(), "<b>a</b>\nred\n100%\nend");
    }

    void outputFollowsItsEndUnlessScrolledUp()
    {
        OutputView view;
        view.receive(QByteArray(400, 'x') + "\n\n");
        view.flush();
        view.show();
        const QScrollBar& bar = *view.verticalScrollBar();
        const auto print = [&] {
            view.receive(QByteArray("line\n").repeated(100));
            view.flush();
            QCoreApplication::processEvents();
        };
        print();
        print();
        QTRY_VERIFY(bar.value() > 100 && bar.value() == bar.maximum());
        QTest::keyClick(&view, Qt::Key_PageUp);
        const int reading = bar.value();
        print();
        QCOMPARE(bar.value(), reading);
    }

    void aFloodKeepsOnlyItsEnd()
    {
        OutputView view;
        for (int i = 0; i < 30; ++i) {
            view.receive(QByteArray(300'000, 'x'));
            view.flush();
        }
        view.receive("\nsummary");
        view.flush();
        QVERIFY(view.toPlainText().size() <= OutputView::keptLines * (OutputView::longestLine + 1));
        QVERIFY(view.toPlainText().endsWith("x\nsummary"));
    }
};

WARPLINE_SUITE(launcher_request, LauncherRequestTest)

} // namespace warpline::test

#include "launcher_request_test.moc"
