#include "measure/bias_search.h"

#include <algorithm>

namespace gnomon {
namespace {

constexpr int levels = 4;
constexpr int max_trials = 80;
constexpr double min_gain = 0.002;  // Of the error; less is the luck of one picture.

double rounded(double value, double unit) {
    return std::round(value / unit) / std::round(1 / unit);
}

}  // namespace

BiasSearch::BiasSearch(const Biases& start, const Biases& defaults) : defaults_(defaults), next_(start) {
    result_.biases_before = result_.biases_after = start;
    for (const auto bias : {&Biases::depth_bias, &Biases::normal_bias, &Biases::bleed, &Biases::moment_bias}) {
        const bool always_used = bias == &Biases::depth_bias || bias == &Biases::normal_bias;
        if (always_used || defaults.*bias != 0) {
            moves_.insert(moves_.end(), {{bias, -1}, {bias, 1}});
        } else {
            defaults_.*bias = start.*bias;
        }
    }
}

/// Values are rounded to what a person would type.
Biases BiasSearch::after(const Move& move) const {
    Biases biases = result_.biases_after;
    double& value = biases.*move.bias;
    const double step = move.sign * std::exp2(-level_);
    if (move.bias == &Biases::moment_bias) {
        const double scaled = std::clamp(value * std::pow(8.0, step), 1e-9, 0.1);
        value = rounded(scaled, std::pow(10.0, std::floor(std::log10(scaled)) - 1));
    } else if (move.bias == &Biases::bleed) {
        value = std::clamp(rounded(value + 0.16 * step, 0.001), 0.0, 0.95);
    } else {
        value = std::clamp(rounded(value + 0.8 * step, 0.001), 0.0, 1000.0);
    }
    return biases;
}

void BiasSearch::record(const Score& score) {
    const Biases trial = next_.value_or(Biases{});
    if (tried_.empty()) result_.before = result_.after = score;
    tried_.push_back(trial);
    ++result_.trials;
    if (score.error < result_.after.error * (1 - min_gain)) {
        result_.after = score;
        result_.biases_after = trial;
        failures_ = 0;
    }
    plan();
}

/// A move that failed leads to a tried point, so it is passed over; one that helped is made again.
void BiasSearch::plan() {
    const auto is_new = [this](const Biases& biases) { return std::ranges::count(tried_, biases) == 0; };
    next_.reset();
    if (is_new(defaults_)) next_ = defaults_;
    while (!next_ && level_ < levels && result_.trials < max_trials) {
        if (const Biases candidate = after(moves_[move_]); is_new(candidate)) {
            next_ = candidate;
            break;
        }
        move_ = (move_ + 1) % moves_.size();
        if (++failures_ == moves_.size()) {
            failures_ = 0;
            ++level_;
        }
    }
}

double BiasSearch::progress() const {
    if (!next_) return 1;
    const double usual_trials = 1.5 * levels * static_cast<double>(moves_.size());
    return std::min(result_.trials / usual_trials, 0.95);
}

}  // namespace gnomon
