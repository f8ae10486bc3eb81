#include "gl/pass_timer.h"

#include <glad/gl.h>

#include <algorithm>

#include "gl/device.h"

namespace gnomon::gl {
namespace {

/// A software renderer's queries miss most work, or give hours. A driver may also have a timer of no bits
/// (GL 4.5, 4.2).
bool has_sound_timer() {
    GLint bits = 0;
    if (!device().software) glGetQueryiv(GL_TIME_ELAPSED, GL_QUERY_COUNTER_BITS, &bits);
    return bits > 0;
}

}  // namespace

PassTimer::Scope::Scope(PassTimer& timer, std::string_view name)
    : timer_(timer), timed_(timer.enabled_), by_query_(timed_ && has_sound_timer()) {
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, static_cast<GLsizei>(name.size()), name.data());
    if (!timed_) return;
    Record& record = timer.records_.emplace_back(Record{{std::string(name)}});
    if (!by_query_) {
        glFinish();
        clock_ = Stopwatch();
    } else {
        glCreateQueries(GL_TIME_ELAPSED, 1, &record.query);
        glBeginQuery(GL_TIME_ELAPSED, record.query);
    }
}

PassTimer::Scope::~Scope() {
    if (timed_ && !by_query_) {
        glFinish();
        timer_.records_.back().time.milliseconds = 1e3 * clock_.seconds();
    } else if (timed_) {
        glEndQuery(GL_TIME_ELAPSED);
    }
    glPopDebugGroup();
}

PassTimer::~PassTimer() {
    for (const Record& record : records_) glDeleteQueries(1, &record.query);
}

std::vector<PassTime> PassTimer::collect() {
    std::vector<PassTime> passes;
    for (Record& record : std::exchange(records_, {})) {
        if (record.query != 0) {
            GLuint64 nanoseconds = 0;
            glGetQueryObjectui64v(record.query, GL_QUERY_RESULT, &nanoseconds);
            glDeleteQueries(1, &record.query);
            record.time.milliseconds = 1e-6 * static_cast<double>(nanoseconds);
        }
        const auto same = std::ranges::find(passes, record.time.name, &PassTime::name);
        if (same == passes.end()) {
            passes.push_back(record.time);
        } else {
            same->milliseconds += record.time.milliseconds;
        }
    }
    return passes;
}

}  // namespace gnomon::gl
