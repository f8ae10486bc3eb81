#pragma once

#include "viewer/panels/setting_row.h"
#include "viewer/settings/unused_keys.h"

namespace gnomon::viewer {

/// Draws rows for one table of the edited scene. It also binds the table as it was opened, for the reset buttons.
class SettingRows {
public:
    template <typename Values>
    SettingRows(std::string_view kind, Values& edited, Values& original, std::optional<size_t> index = {},
                std::string name = {})
        : table_{kind, index, std::move(name), settings_of(edited)}, originals_(settings_of(original)) {}

    bool draw(std::string_view key, const RowOptions& options = {}) const {
        const auto index = std::ranges::find(table_.settings, key, &Setting::key) - table_.settings.begin();
        return setting_row(table_, table_.settings.at(index), originals_.at(index), options);
    }

    void draw_all_but(Keys left_out = {}) const {
        draw_if([&](std::string_view key) { return !is_among(key, left_out); });
    }

    template <typename Predicate>
    void draw_if(const Predicate& is_shown) const {
        for (const Setting& setting : table_.settings) {
            if (is_shown(setting.key)) draw(setting.key);
        }
    }

private:
    Table table_;
    std::vector<Setting> originals_;
};

}  // namespace gnomon::viewer
