// Records a program of tests/programs/mpi under the MPI that the test's global data row names.
#pragma once

#include "tests/collector/recording_fixture.h"

namespace warpline::test {

class MpiRun : public RecordingFixture {
public:
    MpiRun();

    /// Call from initTestCase_data().
    static void addRowForEachMpi();

    /// Whether it was built, and the MPI's launcher is here.
    bool has(const QString& name) const;
    QString program(const QString& name) const;
    QStringList launcher() const;
    RunOutcome recordRanks(int ranks, const QString& name, const QStringList& arguments = {},
                           const QStringList& options = {});

    /// The kinds that `warpline info` lists, and whatever otf2-print objects to.
    QStringList problems() const;
    int calls(const QString& function, const QStringList& options = {}) const;

    /// What `pattern` captures, or else the whole line, in each line of otf2-print that it matches.
    QStringList events(const QString& pattern);

    QString abi;

private:
    QStringList m_printed;
};

} // namespace warpline::test
