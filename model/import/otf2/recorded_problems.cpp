#include "model/import/otf2/recorded_problems.h"

#include <sstream>

namespace warpline::otf2 {

void addRecordedProblems(const Archive& archive, ProblemLog& problems)
{
    const Reader reader = archive.open();
    char* value = nullptr;
    for (int number = 0;
         OTF2_Reader_GetProperty(reader.get(), (problemProperty + std::to_string(number)).c_str(), &value)
         == OTF2_SUCCESS;
         ++number) {
        std::istringstream words(std::unique_ptr<char, decltype(&std::free)>(value, &std::free).get());
        std::string name;
        std::uint64_t count = 0;
        std::string example;
        std::getline(words >> name >> count >> std::ws, example, '\0');
        problems.add(
            problemNamed(name).value_or(ProblemKind::NotRecorded), [&] { return example; }, count);
    }
    lastLibraryError(); // The end of the list is no error.
}

} // namespace warpline::otf2
