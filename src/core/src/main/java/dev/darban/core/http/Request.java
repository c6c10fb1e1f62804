package dev.darban.core.http;

/** A request as API Gateway hands it over: the query still percent-encoded, and the body as its raw bytes. */
@SuppressWarnings("ArrayRecordComponent")
public record Request(String path, String query, Headers headers, byte[] body) {}
