// Text that is not UTF-8 was most often saved by Windows, in its Western code page.

#pragma once

#include <string>
#include <string_view>

namespace tracepivot {

// Appends `text` as valid UTF-8: what is UTF-8 already stays, and any other byte is read as
// Windows-1252. Different bytes stay different, so names that differ never merge.
void AppendRepairedUtf8(std::string_view text, std::string& out);

}  // namespace tracepivot
