package dev.darban.core.queue;

/** A message as Lambda hands it over. */
public record ReceivedMessage(String id, String queueArn, String receiptHandle, String body, int receiveCount) {
    /**
     * A message received this often is let go, and a new one takes its place. The redrive policy, which allows more
     * receives, then catches only what the worker never gets to decide on.
     */
    public static final int MAX_RECEIVES = 50;

    public boolean mayComeBack() {
        return receiveCount < MAX_RECEIVES;
    }
}
