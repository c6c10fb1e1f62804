package dev.darban.core.queue;

/** A message as Lambda hands it over. */
public record ReceivedMessage(String id, String receiptHandle, String body, int receiveCount) {}
