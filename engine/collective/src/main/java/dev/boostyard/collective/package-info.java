/**
 * The collective over TCP sockets. Start at {@link dev.boostyard.collective.SocketCollective}.
 *
 * <p>Data moves directly between peers. Beside that, every rank keeps a control link to the tracker
 * in rank 0, which sees the whole gang and so can tell everyone which rank is really at fault.
 */
@NullMarked
package dev.boostyard.collective;

import org.jspecify.annotations.NullMarked;
