#pragma once

#include <optional>

#include "measure/tune.h"
#include "settings/techniques.h"

namespace gnomon {

/// A compass search: from the best point so far, step along one bias at a time, keep going while that helps, and
/// halve the steps when nothing does. The caller scores each trial, so it can draw them at its own pace.
class BiasSearch {
public:
    /// Tries `start` first, then the technique's defaults. What the technique ignores, or marks as not to be tuned, is
    /// left alone.
    BiasSearch(const Biases& start, const Technique& technique, TuneGoal goal = &Score::error);

    /// What to score next; none once the search is over.
    std::optional<Biases> next() const { return next_; }
    void record(const Score& score);

    double progress() const;
    const TuneResult& result() const { return result_; }

private:
    struct Move {
        double Biases::*bias;  // Null for a parameter.
        int sign;
        Parameter parameter;
    };

    Biases after(const Move& move) const;
    double cost_of(const Score& score) const;
    void plan();

    TuneGoal goal_;
    int max_trials_;
    std::vector<Move> moves_;
    Biases defaults_;
    std::vector<Biases> tried_;
    std::optional<Biases> next_;
    size_t move_ = 0;
    size_t failures_ = 0;  // Moves in a row that did not help.
    int level_ = 0;        // How often the steps were halved.
    TuneResult result_;
};

}  // namespace gnomon
