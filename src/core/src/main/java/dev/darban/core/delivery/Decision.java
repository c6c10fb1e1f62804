package dev.darban.core.delivery;

import dev.darban.core.http.Response;
import dev.darban.core.provider.Source;
import dev.darban.core.signature.Message;
import dev.darban.core.telemetry.Log;

/** What becomes of a request. */
sealed interface Decision {
    record Verified(Source source, Message message) implements Decision {}

    /** Gets its answer, and is not a delivery. */
    sealed interface Answered extends Decision {
        Response response();

        Log line();
    }

    /** @param isConfirmation whether answering it had an effect at the sender, even long after it came */
    record Greeted(Response response, Log line, boolean isConfirmation) implements Answered {}

    /** A handshake that brings the source's secret. It is held, so that a person can be shown it. */
    record Introduced(Source source, Response response, Log line) implements Answered {}

    record Refused(Response response, Log line, boolean restsOnSettings) implements Answered {}
}
