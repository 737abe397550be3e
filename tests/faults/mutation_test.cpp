// Each parser on seeded damage, and on the inputs in found/, each of which once made it fail.
#include "tests/faults/parsers.h"
#include "tests/support/compare.h"
#include "tests/support/mutation.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <QTest>

namespace warpline::test {

class MutationTest : public QObject {
    Q_OBJECT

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
        // A refusal must give a reason, and any exception but Error ends the test.
        const auto outcomeOf = [&](const std::string& input) { return refusalOf([&] { trial.run(input); }); };
        for (const auto& file : filesUnder(std::string(WARPLINE_TESTS_DIR "/faults/found/") + allParsers()[place].name))
            QVERIFY2(!outcomeOf(contentOf(file)).empty(), file.c_str());
        std::mt19937_64 random(place);
        for (int round = 0; round < allParsers()[place].quickRounds; ++round)
            QVERIFY(!outcomeOf(mutated(trial.seeds[random() % trial.seeds.size()], random)).empty());
        COMPARE_TEXT(outcomeOf(trial.seeds.back()), notRefused);
    }
};

WARPLINE_SUITE(mutation, MutationTest)

} // namespace warpline::test

#include "mutation_test.moc"
