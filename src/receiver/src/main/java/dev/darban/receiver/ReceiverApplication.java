package dev.darban.receiver;

import io.smallrye.common.annotation.NonBlocking;
import jakarta.ws.rs.core.Application;

/** Resources run on the event loop, since {@link Deadline} gives each handler a thread of its own. */
@NonBlocking
public class ReceiverApplication extends Application {}
