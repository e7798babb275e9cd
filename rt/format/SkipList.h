// A skip list: the text file that COVPATH_SKIP names. Each line is the name of
// a case, a comment that starts with `#`, or one of the options below.

#pragma once

namespace covpath::format {

/// A comment that starts like this goes on with the version.
inline constexpr char skipListHeading[] = "# covpath skip list ";
inline constexpr char skipListVersion[] = "1";

/// As for `covpath run`. The glob follows.
inline constexpr char testFunctionOption[] = "--test-function ";
inline constexpr char testCallerOption[] = "--test-caller ";
/// The named cases run, and all others are skipped.
inline constexpr char onlyOption[] = "--only";

} // namespace covpath::format
