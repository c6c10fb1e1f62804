package dev.darban.e2e.harness;

/** What the proxy does to a call. */
public enum Fault {
    NONE,
    /** Fails before it acts, with an error that the SDK does not retry. */
    REFUSED,
    /** Acts, and the connection breaks. The SDK's own retry then meets the first try's effect. */
    REPLY_LOST,
    /** Acts, and is reported as failed, as when the SDK's retries are lost too. */
    REPORTED_AS_FAILED,
    /** Acts, and the function is killed before it hears so. */
    KILLED,
    /** Neither acts nor answers. */
    HANGS
}
