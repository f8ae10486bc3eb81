#include "gl/pass_timer.h"

#include <glad/gl.h>

#include <algorithm>

#include "gl/device.h"

namespace gnomon::gl {

PassTimer::Scope::Scope(PassTimer& timer, std::string_view name)
    : timer_(timer), timed_(timer.enabled_), by_query_(profile().timer_queries) {
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, static_cast<GLsizei>(name.size()), name.data());
    if (!timed_) return;
    Record& record = timer.records_.emplace_back(Record{{std::string(name)}});
    if (!by_query_) {
        if (!profile().timer_queries) glFinish();
        clock_ = Stopwatch();
    } else {
        glCreateQueries(GL_TIME_ELAPSED, 1, &record.query);
        glBeginQuery(GL_TIME_ELAPSED, record.query);
    }
}

PassTimer::Scope::~Scope() {
    if (timed_ && !by_query_) {
        if (!profile().timer_queries) glFinish();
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
