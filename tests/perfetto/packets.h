// Writes Perfetto packets. The tests spell field numbers out, as a check on the plugin's names.

#pragma once

#include <gmock/gmock.h>

#include <string>

#include "plugins/perfetto/perfetto_plugin.h"
#include "tests/support/imported.h"
#include "tests/support/proto_writer.h"

namespace tracepivot::test {

inline std::string Packet(const std::string& fields, int sequence = 1) {
  return Len(1, Int(10, sequence) + fields);
}
inline std::string At(int64_t time) { return Int(8, time); }
inline std::string StartAfresh() { return Int(13, 1); }
inline std::string NeedsState() { return Int(13, 2); }
inline std::string Intern(uint64_t kind, int id, const std::string& text) {
  return Len(kind, Int(1, id) + Len(2, text));
}

inline std::string Describe(int uuid, const std::string& fields) {
  return Packet(Len(60, Int(1, uuid) + fields));
}
// Track 1 is thread 11, "main", of process 10, "app", whose track is 2.
inline std::string AppTracks() {
  return Describe(1, Len(4, Int(1, 10) + Int(2, 11) + Len(5, "main"))) +
         Describe(2, Len(3, Int(1, 10) + Len(6, "app")));
}
inline std::string Begin(const std::string& fields, int track = 1) {
  return Len(11, Int(9, 1) + Int(11, track) + fields);
}
inline std::string End(int track = 1, const std::string& fields = "") {
  return Len(11, Int(9, 2) + Int(11, track) + fields);
}
inline std::string Instant(const std::string& fields) {
  return Len(11, Int(9, 3) + Int(11, 1) + fields);
}
inline std::string Named(const std::string& name) { return Len(23, name); }

inline Imported Import(const std::string& bytes) { return {perfetto::MakePlugin(), bytes}; }

}  // namespace tracepivot::test
