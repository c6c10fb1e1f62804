package dev.darban.core.order;

import dev.darban.core.http.Response;

/** A request about an order that cannot be met. The message names the field at fault. */
final class Rejection extends RuntimeException {
    private final int status;

    Rejection(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    static Rejection of(String field, String problem) {
        return new Rejection(400, field + " " + problem);
    }

    Response response() {
        return Response.error(status, String.valueOf(getMessage()));
    }
}
