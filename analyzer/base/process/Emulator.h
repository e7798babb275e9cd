// Runs the programs of another processor through the emulator that the user's
// command names.

#pragma once

#include "cpu/Processors.h"
#include "format/Launch.h"

namespace covpath::process {

/// Null unless the file is a program for a known processor other than this one.
const cpu::Processor *foreignProcessorOf(const std::string &file);

/// Takes the words in front of such a program out of the arguments, which are
/// then the program's own. The launch keeps them in a variable, so that run
/// files store them. It cannot keep a line break.
void setEmulatorAside(format::Launch &launch);

/// The words that were set aside, if the launch still starts such a program.
format::Texts emulatorOf(const format::Launch &launch);

/// Puts those words back in front.
format::Launch withEmulator(format::Launch launch);

} // namespace covpath::process
