#include "model/report/report.h"

#include <fmt/format.h>

namespace warpline {

Report functionsReport();
Report kernelsReport();
Report launchesReport();
Report transfersReport();
Report messagesReport();
Report messageListReport();
Report collectivesReport();
Report callTreeReport();
Report sampledLinesReport();
Report ioReport();
Report countersReport();
Report waitsReport();
Report blameReport();
Report gpuReport();
Report gpuIdleReport();
Report gpuIdleFunctionsReport();
Report criticalPathReport();
Report efficiencyReport();
Report nsightKernelsReport();
Report nsightApiReport();
Report nsightMemoryTimeReport();
Report nsightMemorySizeReport();
Report nsightRangesReport();

std::span<const Report> allReports()
{
    static const std::vector<Report> reports{
        functionsReport(),
        kernelsReport(),
        launchesReport(),
        transfersReport(),
        messagesReport(),
        messageListReport(),
        collectivesReport(),
        callTreeReport(),
        sampledLinesReport(),
        ioReport(),
        countersReport(),
        gpuReport(),
        gpuIdleReport(),
        gpuIdleFunctionsReport(),
        efficiencyReport(),
        waitsReport(),
        blameReport(),
        criticalPathReport(),
        nsightKernelsReport(),
        nsightApiReport(),
        nsightMemoryTimeReport(),
        nsightMemorySizeReport(),
        nsightRangesReport(),
    };
    return reports;
}

const Report& findReport(std::string_view name)
{
    std::vector<std::string_view> names;
    for (const Report& report : allReports()) {
        if (report.name == name)
            return report;
        names.push_back(report.name);
    }
    throw Error(fmt::format("There is no report '{}'. Choose one of: {}.", name, fmt::join(names, ", ")));
}

} // namespace warpline
