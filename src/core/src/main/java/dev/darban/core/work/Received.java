package dev.darban.core.work;

/** A message as Lambda hands it over. */
public record Received(String id, String receiptHandle, String body, int receiveCount) {}
