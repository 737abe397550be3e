// Each parser on seeded damage, and on the inputs in found/, each of which once made it fail.
#include "model/trace/errors.h"
#include "tests/faults/parsers.h"
#include "tests/support/mutation.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <QTest>

namespace warpline::test {

class MutationTest : public QObject {
    Q_OBJECT

    /// Any other exception ends the test.
    static bool isRefused(const ParserTrial& trial, const std::string& input)
    try {
        trial.run(input);
        return false;
    } catch (const Error& error) {
        return *error.what() != '\0';
    }

private slots:
    void damagedInputIsUsedOrRefused_data()
    {
        QTest::addColumn<std::size_t>("place");
        for (std::size_t place = 0; place < allParsers().size(); ++place)
            QTest::newRow(allParsers()[place].name) << place;
    }

    void damagedInputIsUsedOrRefused()
    {
        QFETCH(const std::size_t, place);
        const ScratchCache cache;
        const ScratchFolder folder;
        const ParserTrial trial = allParsers()[place].prepare(folder.path());
        for (const auto& file : filesUnder(std::string(WARPLINE_TESTS_DIR "/faults/found/") + allParsers()[place].name))
            isRefused(trial, contentOf(file));
        std::mt19937_64 random(place);
        for (int round = 0; round < allParsers()[place].quickRounds; ++round)
            isRefused(trial, mutated(trial.seeds[random() % trial.seeds.size()], random));
        QVERIFY(!isRefused(trial, trial.seeds.back()));
    }
};

WARPLINE_SUITE(mutation, MutationTest)

} // namespace warpline::test

#include "mutation_test.moc"
