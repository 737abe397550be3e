// Tables as CSV, JSON and text, and the files that they go to.
#include "model/export/output_file.h"
#include "model/export/table_writer.h"
#include "tests/support/compare.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace warpline::test {
namespace {

std::string tableOf(TableFormat format, std::string_view column, const std::vector<Cell>& cells)
{
    std::ostringstream out;
    writeTable(out, format, {column}, [&](const RowSink& sink) {
        for (const Cell& cell : cells)
            sink({cell});
    });
    return out.str();
}

} // namespace

class ExportTest : public QObject {
    Q_OBJECT

private slots:
    void csvQuotesWhatWouldSplitARow()
    {
        COMPARE_TEXT(tableOf(TableFormat::Csv, "name", {"f<a, b>", "say \"hi\"", "two\nlines", "größe"}),
                     "name\r\n\"f<a, b>\"\r\n\"say \"\"hi\"\"\"\r\n\"two\nlines\"\r\ngröße\r\n");
    }

    void csvKeepsTextFromRunningAsAFormula()
    {
        COMPARE_TEXT(tableOf(TableFormat::Csv, "name", {"=1+1", "+a", "-b", "@c(1,2)", "a=b", std::int64_t{-5}}),
                     "name\r\n'=1+1\r\n'+a\r\n'-b\r\n\"'@c(1,2)\"\r\na=b\r\n-5\r\n");
    }

    void figuresAreExactOrUnknown()
    {
        const std::vector<Cell> cells{UINT64_MAX, 0.1, Cell(), qInf(), qQNaN()};
        COMPARE_TEXT(tableOf(TableFormat::Csv, "x", cells), "x\r\n18446744073709551615\r\n0.1\r\n\r\n\r\n\r\n");
        COMPARE_TEXT(tableOf(TableFormat::Json, "x", cells),
                     "[\n  {\"x\": 18446744073709551615},\n  {\"x\": 0.1},\n"
                     "  {\"x\": null},\n  {\"x\": null},\n  {\"x\": null}\n]\n");
    }

    void jsonGivesAnyTextBack()
    {
        const std::string name = "=\"C:\\new\"\t\x01\n größe 🙂";
        const std::string json = tableOf(TableFormat::Json, "name", {name, "a\xffz"});
        const QJsonDocument document = QJsonDocument::fromJson(json.c_str());
        QCOMPARE(document[0]["name"].toString(), QString::fromStdString(name));
        QCOMPARE(document[1]["name"].toString(), "a\uFFFDz");
    }

    void anEmptyTableIsStillATable()
    {
        COMPARE_TEXT(tableOf(TableFormat::Csv, "name", {}), "name\r\n");
        COMPARE_TEXT(tableOf(TableFormat::Json, "name", {}), "[]\n");
    }

    void aRefusedQueryWritesNothing()
    {
        for (const TableFormat format : {TableFormat::Text, TableFormat::Csv, TableFormat::Json}) {
            std::ostringstream out;
            const auto refuse = [](const RowSink&) { throw Error("Too much."); };
            QVERIFY_THROWS_EXCEPTION(Error, writeTable(out, format, {"name"}, refuse));
            COMPARE_TEXT(out.str(), "");
        }
    }

    void aLongPathKeepsItsEnd()
    {
        const std::string end = std::string(61, 'b') + ";é";
        const std::string path = "main;" + end;
        COMPARE_TEXT(tableOf(TableFormat::Text, "path", {path}), "path\n…" + end + "\n");
    }

    void textHasUnitsAndCannotSteerTheTerminal()
    {
        COMPARE_TEXT(tableOf(TableFormat::Text, "total_ns", {std::int64_t{1500}, std::int64_t{7}}),
                     "  total\n1.50 µs\n   7 ns\n");
        COMPARE_TEXT(tableOf(TableFormat::Text, "name", {"a\x1b[2J\nb"}), "name\na\\x1b[2J\\nb\n");
        QVERIFY(tableOf(TableFormat::Text, "name", {std::string(100000, 'x')}).size() < 100);
    }

    void aFailedWriteLeavesTheOldFile()
    {
        const ScratchFolder folder;
        setContent(folder / "a.csv", "old");
        const auto giveUp = [](std::ostream& out) {
            out << "half";
            throw Cancelled();
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, writeFile(folder / "a.csv", giveUp));
        COMPARE_TEXT(contentOf(folder / "a.csv"), "old");
        QCOMPARE(filesUnder(folder.path()).size(), 1);
    }

    void aLinkIsWrittenThrough()
    {
        const ScratchFolder folder;
        setContent(folder / "a.csv", "old");
        std::filesystem::create_symlink("a.csv", folder / "link.csv");
        writeFile(folder / "link.csv", [](std::ostream& out) { out << "new"; });
        COMPARE_TEXT(contentOf(folder / "a.csv"), "new");
    }
};

WARPLINE_SUITE(export, ExportTest)

} // namespace warpline::test

#include "export_test.moc"
