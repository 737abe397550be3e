// Small random damage to a valid input.
#pragma once

#include <algorithm>
#include <random>
#include <string>

namespace warpline::test {

inline std::string mutated(std::string bytes, std::mt19937_64& random)
{
    for (auto edits = 1 + random() % 3; edits > 0 && !bytes.empty(); --edits) {
        const std::size_t at = random() % bytes.size();
        const std::size_t length = std::min<std::size_t>(1 + random() % 8, bytes.size() - at);
        switch (random() % 8) {
        case 0:
            bytes.erase(at, length);
            break;
        case 1:
            bytes.insert(random() % bytes.size(), bytes.substr(at, length));
            break;
        case 2:
            bytes.replace(at, length, length, random() % 2 == 0 ? '\0' : '\xff');
            break;
        case 3:
        case 4:
            bytes[at] = static_cast<char>(random());
            break;
        case 5:
            bytes[at] = static_cast<char>(bytes[at] + 1);
            break;
        default:
            bytes[at] = static_cast<char>(bytes[at] ^ 1 << random() % 8);
        }
    }
    return bytes;
}

} // namespace warpline::test
