#include "fuzz/mutator.h"

#include <gtest/gtest.h>

#include <array>
#include <nlohmann/json.hpp>

#include "core/error.h"

namespace gnomon::test {
namespace {

constexpr std::array extremes{
    "0",          "-1",          "1",          "2",   "3",     "7",    "255",    "65536",
    "2147483647", "-2147483648", "4294967296", "0.5", "1e-30", "1e30", "-1e300", "18446744073709551615",
    "nan",        "inf"};

}  // namespace

void Mutator::change(std::string& bytes) {
    const size_t at = below(bytes.size());
    const size_t length = std::min(1 + below(16), bytes.size() - at);
    const size_t digit = bytes.find_first_of("0123456789", at);
    switch (below(10)) {
        case 0:
            bytes.resize(at);
            break;
        case 1:
            bytes.erase(at, length);
            break;
        case 2:
            bytes.insert(below(bytes.size()), bytes.substr(at, length));
            break;
        case 3:
            bytes.replace(at, length, length, below(2) == 0 ? '\0' : '\xff');
            break;
        case 4:
        case 5:
            bytes[at] = static_cast<char>(bytes[at] ^ (1 << below(8)));
            break;
        default:
            if (digit == std::string::npos) break;
            bytes.replace(digit, bytes.find_first_not_of("0123456789.", digit) - digit,
                          extremes[below(extremes.size())]);
    }
}

std::string Mutator::damage(std::string bytes) {
    for (size_t left = 1 + below(3); left > 0 && !bytes.empty(); --left) change(bytes);
    return bytes;
}

std::string Mutator::damage_json(const std::string& text) {
    using nlohmann::json;
    const json oddities = json::parse(R"([null, true, "", "x", [], {}, [0], [[]], {"index": 0}])");
    json document = json::parse(text);
    for (size_t left = 1 + below(2); left > 0; --left) {
        const json leaves = document.flatten();
        json::json_pointer place(std::next(leaves.begin(), static_cast<int>(below(leaves.size()))).key());
        if (below(6) == 0 && !place.parent_pointer().empty()) place.pop_back();
        json& parent = document[place.parent_pointer()];
        if (below(6) == 0 && parent.is_object()) {
            parent.erase(place.back());
        } else {
            document[place] =
                below(5) == 0 ? oddities[below(oddities.size())] : json::parse(extremes[below(extremes.size() - 2)]);
        }
    }
    return document.dump();
}

void survive(int rounds, const std::function<void(Mutator&)>& attempt) {
    if (const char* factor = std::getenv("GNOMON_FUZZ_FACTOR")) rounds *= std::stoi(factor);
    int refused = 0;
    for (int seed = 0; seed < rounds && !testing::Test::HasFailure(); ++seed) {
        SCOPED_TRACE(fmt::format("seed {}", seed));
        try {
            Mutator mutator(seed);
            attempt(mutator);
        } catch (const Error& error) {
            ++refused;
            EXPECT_EQ(std::string_view(error.what()).find('\n'), std::string_view::npos) << error.what();
        } catch (const std::exception& error) {
            ADD_FAILURE() << "an exception that names no cause for the user: " << error.what();
        }
    }
    EXPECT_GT(refused, 0);
    EXPECT_LT(refused, rounds);
}

}  // namespace gnomon::test
