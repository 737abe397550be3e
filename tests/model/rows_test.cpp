// Timeline rows and the overview, against the time that each function really has in each pixel.
#include "model/query/shown_overview.h"
#include "model/query/timeline.h"
#include "model/view/annotations.h"
#include "tests/model/random_trace.h"
#include "tests/support/compare.h"
#include "tests/support/suite.h"

namespace warpline::test {
namespace {

constexpr int rowWidth = 200;

using PixelTimes = std::map<std::string, Time>;

/// The exclusive time of each function in each of `width` pixels of `step` nanoseconds.
std::vector<PixelTimes> truePixels(const TrueLane& lane, Time from, Time step, int width, const Scope& scope = {})
{
    std::vector<PixelTimes> pixels(width);
    std::vector<std::string> stack; // With no name for a call that is left out.
    for (const TrueCall& call : lane.calls) {
        stack.resize(call.depth);
        const std::string name = keepsTrueCall(scope, call) ? call.function : "";
        for (Time x = std::max<Time>(0, (call.start - from) / step); x < width && from + x * step < call.end; ++x) {
            const Time time = std::min(call.end, from + (x + 1) * step) - std::max(call.start, from + x * step);
            if (time <= 0)
                continue;
            pixels[x][name] += time;
            if (!stack.empty())
                pixels[x][stack.back()] -= time;
        }
        stack.push_back(name);
    }
    for (PixelTimes& pixel : pixels)
        std::erase_if(pixel, [](const auto& entry) { return entry.second == 0 || entry.first.empty(); });
    return pixels;
}

/// Whether `name` is a top function of a top group. An empty name stands for an idle pixel.
bool winsPixel(const PixelTimes& pixel, const std::string& name)
{
    if (!pixel.contains(name))
        return name.empty() && pixel.empty();
    std::array<Time, groupCount> groups{};
    for (const auto& [other, time] : pixel) {
        groups[indexOf(builtInGroupOf(other))] += time;
        if (builtInGroupOf(other) == builtInGroupOf(name) && time > pixel.at(name))
            return false;
    }
    return groups[indexOf(builtInGroupOf(name))] == std::ranges::max(groups);
}

void checkRow(const RandomTrace& random, const Scope& scope, const TrueLane& lane)
{
    const Time from = scope.range.from.count();
    const Time step = scope.range.length().count() / rowWidth + 1;
    const RowsQuery query{{scope.range.from, Nanoseconds{from + step * rowWidth}}, rowWidth, {{lane.id}}, scope.filter};
    const RowPicture picture = queryRows(random.trace, query).at(0);
    std::vector<const Run*> runs(rowWidth);
    int end = 0;
    for (const Run& run : picture.runs) {
        QVERIFY(run.x >= end && run.width > 0 && run.x + run.width <= rowWidth);
        end = run.x + run.width;
        std::fill(runs.begin() + run.x, runs.begin() + end, &run);
    }

    // One pixel more on each side.
    const std::vector<PixelTimes> pixels = truePixels(lane, from - step, step, rowWidth + 2, scope);
    for (const Mark& mark : picture.marks) {
        QVERIFY(std::ranges::any_of(lane.calls, [&](const TrueCall& call) {
            return std::abs((call.start - from) / step - mark.x) <= 1 && call.function == random.nameOf(mark.function)
                && keepsTrueCall(scope, call);
        }));
    }

    // Only a tile of over 2,560 records is stored, and a lane in which a filter hides something uses none.
    const bool exact = lane.calls.size() <= 1024
        || !std::ranges::all_of(lane.calls, [&](const TrueCall& call) { return keepsTrueCall(scope, call); });
    for (int x = 0; x < rowWidth; ++x) {
        const std::string shown = runs[x] ? random.nameOf(runs[x]->function) : "";
        const auto context = [&] {
            return fmt::format("{} location {} pixel {} shows '{}' of {}", describe(scope), indexOf(lane.id.location),
                               x, shown, pixels[x + 1]);
        };
        Time busy = 0;
        for (const auto& entry : pixels[x + 1])
            busy += entry.second;
        if (exact) {
            COMPARE_IN(context(), winsPixel(pixels[x + 1], shown), true);
            // A wide call is solid up to its edges, in each pixel of which it has at least half.
            const bool solid = runs[x] && runs[x]->single;
            QVERIFY(!solid || 2 * pixels[x + 1].at(shown) >= step);
            COMPARE_IN(context(), runs[x] ? Time{runs[x]->busy} : 0,
                       solid ? fullyBusy : (busy * fullyBusy + step - 1) / step);
        } else if (shown.empty()) {
            COMPARE_IN(context(), busy < step, true);
        } else {
            // Cells lie on their own grid, so a pixel may show a function from just beyond its edges.
            COMPARE_IN(context(),
                       pixels[x].contains(shown) || pixels[x + 1].contains(shown) || pixels[x + 2].contains(shown),
                       true);
        }
    }
}

} // namespace

class RowsTest : public QObject {
    Q_OBJECT

private slots:
    void eachPixelShowsTheTopFunctionOfTheTopGroup()
    {
        forEachFilteredScope([](const RandomTrace& random, const Scope& scope) {
            for (const TrueLane& lane : random.truth.lanes)
                checkRow(random, scope, lane);
        });
    }

    void theOverviewShowsTheLoadOfEachGroup()
    {
        constexpr int slices = 8;
        const RandomTrace& random = randomTraces().back();
        const Time step = random.truth.duration / slices + 1;
        std::vector<GroupLoad> expected(slices);
        for (const TrueLane& lane : random.truth.lanes) {
            const auto pixels = truePixels(lane, 0, step, slices);
            for (int x = 0; x < slices; ++x) {
                for (const auto& [name, time] : pixels[x])
                    expected[x][indexOf(builtInGroupOf(name))] += static_cast<float>(time) / step;
            }
        }
        const auto overview = queryOverview(random.trace, slices);
        QCOMPARE(overview.size(), slices);
        for (int x = 0; x < slices; ++x) {
            for (std::size_t group = 0; group < groupCount; ++group)
                QVERIFY2(std::abs(overview[x][group] - expected[x][group]) < 0.02,
                         fmt::format("{} is not {}", overview[x], expected[x]).c_str());
        }
    }

    void theOverviewFollowsTheGroupsOfTheUser()
    {
        constexpr int slices = 8;
        const RandomTrace& random = randomTraces().back();
        const Trace trace = random.trace.annotated({{{"Mine", "work2|omp"}, {"Copy", "MPI_Wait"}}});
        const Time step = random.truth.duration / slices + 1;
        std::vector expected(slices, std::vector<float>(groupCount + 1));
        for (const TrueLane& lane : random.truth.lanes) {
            const auto pixels = truePixels(lane, 0, step, slices);
            for (int x = 0; x < slices; ++x) {
                for (const auto& [name, time] : pixels[x]) {
                    const std::size_t group = indexOf(name == "MPI_Wait" ? Group::Copy : builtInGroupOf(name));
                    const bool mine = name == "work2" || name.starts_with("omp");
                    expected[x][mine ? groupCount : group] += static_cast<float>(time) / step;
                }
            }
        }
        const auto overview = queryShownOverview(trace, slices);
        for (int x = 0; x < slices; ++x) {
            for (std::size_t group = 0; group <= groupCount; ++group)
                QVERIFY2(std::abs(overview.at(x).at(group) - expected[x][group]) < 0.001,
                         fmt::format("{} is not {}", overview[x], expected[x]).c_str());
        }
    }
};

WARPLINE_SUITE(rows, RowsTest)

} // namespace warpline::test

#include "rows_test.moc"
