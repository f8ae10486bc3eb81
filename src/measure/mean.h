#pragma once

#include <cstddef>
#include <optional>

namespace gnomon {

class Mean {
public:
    void add(double value) {
        sum_ += value;
        ++count_;
    }

    std::optional<double> value() const {
        return count_ > 0 ? std::optional(sum_ / static_cast<double>(count_)) : std::nullopt;
    }

    double percent() const { return 100 * value().value_or(0); }

private:
    double sum_ = 0;
    size_t count_ = 0;
};

}  // namespace gnomon
