// Makes copies of a starting program for covpath. See format/ForkServer.h.

#pragma once

namespace covpath::rt {

/// Returns only in a copy. The server itself exits when the socket closes.
void serveForks(long socket);

} // namespace covpath::rt
