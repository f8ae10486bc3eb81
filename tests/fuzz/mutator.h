#pragma once

#include <functional>
#include <random>
#include <string>

namespace gnomon::test {

/// Damages a file in the ways that disks, downloads and careless edits do.
class Mutator {
public:
    explicit Mutator(unsigned seed) : random_(seed) {}

    /// One to three changes: bytes flipped, lost or repeated, the end cut off, a number made extreme.
    std::string damage(std::string bytes);

    /// Still JSON, with one or two values replaced or removed, so that it gets past the parser.
    std::string damage_json(const std::string& text);

private:
    size_t below(size_t count) { return random_() % count; }
    void change(std::string& bytes);

    std::mt19937 random_;
};

/// Calls `attempt` with a mutator for each of `rounds` seeds (times $GNOMON_FUZZ_FACTOR). It may succeed, or throw an
/// Error of one line; some must do each, or the test is not reaching what it should.
void survive(int rounds, const std::function<void(Mutator&)>& attempt);

}  // namespace gnomon::test
