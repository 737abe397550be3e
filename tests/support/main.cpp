// The main() of every test executable: PROGRAM SUITE [Qt Test arguments].
#include "tests/support/suite.h"

#include <QApplication>
#include <QTemporaryDir>
#include <QTest>

#include <iostream>

/// libotf2 leaks these when it refuses an anchor. A reader that we forget to close is still reported.
extern "C" const char* __lsan_default_suppressions()
{
    return "leak:otf2_archive_open\nleak:otf2_file_posix_open\n";
}

int main(int argc, char** argv)
{
    const auto& suites = warpline::test::suites();
    const auto suite = argc > 1 ? suites.find(argv[1]) : suites.end();
    if (suite == suites.end()) {
        std::cerr << "Name one of these suites:\n";
        for (const auto& entry : suites)
            std::cerr << "  " << entry.first << '\n';
        return 2;
    }

    // No test touches the user's own cache, settings or display.
    const QTemporaryDir home;
    qputenv("WARPLINE_CACHE_DIR", home.filePath("cache").toUtf8());
    qunsetenv("WARPLINE_CACHE_GB");
    qputenv("XDG_CONFIG_HOME", home.filePath("config").toUtf8());
    qputenv("XDG_DATA_HOME", home.filePath("data").toUtf8());
    qputenv("XDG_STATE_HOME", home.filePath("state").toUtf8());
    qputenv("XDG_RUNTIME_DIR", home.path().toUtf8());
    qputenv("QTEST_FUNCTION_TIMEOUT", "900000"); // As CTest's limit, for the long forms of the fault trials.
    qputenv("QT_QPA_PLATFORM", "offscreen");

    const QApplication application(argc, argv);
    QStringList arguments = QApplication::arguments();
    arguments.removeAt(1);
    return QTest::qExec(suite->second().get(), arguments);
}
